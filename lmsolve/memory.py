"""A bounded memory for what is slow to work out."""

from collections.abc import Callable, Hashable, Sequence
from threading import RLock
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memory(Generic[Value]):
    """The results that were used last. Threads may share it, and it is pickled empty.

    Their weights come to `size` at most, and each weighs 1 unless `weigh` says.
    """

    def __init__(self, size: int, weigh: Callable[[Any], int] | None = None) -> None:
        self._results: LRUCache[Hashable, Value] = LRUCache(size, weigh)
        self._size, self._weigh, self._lock = size, weigh, RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, (self._size, self._weigh)

    def get(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The result kept for `key`, or else that of `work()`, during which no thread waits."""
        with self._lock:
            if key in self._results:
                return self._results[key]
        result = work()
        if not self._weigh or self._weigh(result) <= self._size:
            with self._lock:
                self._results[key] = result
        return result

    def get_all(
        self, keys: Sequence[Key], work: Callable[[list[Key]], list[Value]], batch: int
    ) -> list[Value]:
        """`get` for work that is done in batches. Other threads wait, so none is done twice."""
        with self._lock:
            found = {key: self._results[key] for key in keys if key in self._results}
            new = [key for key in dict.fromkeys(keys) if key not in found]
            for some in (new[i : i + batch] for i in range(0, len(new), batch)):
                results = dict(zip(some, work(some), strict=True))
                self._results.update(results.items())
                found |= results
            return [found[key] for key in keys]
