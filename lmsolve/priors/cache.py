"""A memory for what is slow to work out."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from threading import RLock
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Keeps the `size` values that were used last. Threads may share it, and it pickles empty."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, (self.size,)

    def get(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """The value kept for `key`, or else that of `work()`, during which no thread waits."""
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        value = work()
        with self._lock:
            value = self._values.setdefault(key, value)
            if len(self._values) > self.size:
                self._values.popitem(last=False)
        return value

    def get_all(
        self, keys: Sequence[Key], work: Callable[[list[Key]], list[Value]], batch: int
    ) -> list[Value]:
        """`get` for work that is done in batches. Other threads wait, so none is done twice."""
        with self._lock:
            found = {key: self._values[key] for key in keys if key in self._values}
            new = [key for key in dict.fromkeys(keys) if key not in found]
            for some in (new[i : i + batch] for i in range(0, len(new), batch)):
                found.update(zip(some, work(some), strict=True))
            return [self.get(key, partial(found.__getitem__, key)) for key in keys]
