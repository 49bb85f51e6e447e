"""A bounded memory for what is slow to work out."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from threading import RLock
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_SIGHTINGS = 100_000  # keys that are remembered without their values


class Cache(Generic[Value]):
    """Keeps the values that were used last. Threads may share it, and it pickles empty.

    Their weights come to `size` at most, and each weighs 1 unless `weigh` says. With `recurring`, a
    value is kept only the second time that it is asked for, so that what never recurs does not push
    out what does.
    """

    def __init__(
        self, size: int, weigh: Callable[[Any], int] | None = None, recurring: bool = False
    ) -> None:
        self.size, self._weigh, self._recurring = size, weigh, recurring
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._seen: set[int] = set()
        self._lock = RLock()
        self.held = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, (self.size, self._weigh, self._recurring)

    def get(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The value kept for `key`, or else that of `work()`, during which no thread waits."""
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                return entry[0]
        value = work()
        weight = self._weigh(value) if self._weigh else 1
        with self._lock:
            if key in self._entries:
                return self._entries[key][0]
            if not self._recurring or self._seen_before(key):
                self._entries[key] = value, weight
                self.held += weight
            while self.held > self.size:
                self.held -= self._entries.popitem(last=False)[1][1]
        return value

    def get_all(
        self, keys: Sequence[Key], work: Callable[[list[Key]], list[Value]], batch: int
    ) -> list[Value]:
        """`get` for work that is done in batches. Other threads wait, so none is done twice."""
        with self._lock:
            found = {key: self._entries[key][0] for key in keys if key in self._entries}
            new = [key for key in dict.fromkeys(keys) if key not in found]
            for some in (new[i : i + batch] for i in range(0, len(new), batch)):
                found.update(zip(some, work(some), strict=True))
            return [self.get(key, partial(found.__getitem__, key)) for key in keys]

    def _seen_before(self, key: Hashable) -> bool:
        if hash(key) in self._seen:
            return True
        if len(self._seen) >= _SIGHTINGS:
            self._seen.clear()
        self._seen.add(hash(key))
        return False
