"""What a guesser remembers of the boards that it has seen."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class Memory(Generic[Value]):
    """The last `size` results. Threads may share it, and it is pickled empty, as guessers are."""

    def __init__(self, size: int) -> None:
        self._results: LRUCache[Hashable, Value] = LRUCache(size)
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, (self._results.maxsize,)

    def get(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The result kept for `key`, or else that of `work()`, during which no thread waits."""
        with self._lock:
            if key in self._results:
                return self._results[key]
        result = work()
        with self._lock:
            return self._results.setdefault(key, result)
