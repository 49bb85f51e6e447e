"""Where a piece of work runs: in the pool's processes, or on a thread of this one."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from lmsolve.errors import InputError
from lmsolve.sweeps.plan.names import is_plain, package
from lmsolve.sweeps.play.workers.pools import Pool, open_pool
from lmsolve.sweeps.play.workers.serving import Unsendable, idle
from lmsolve.sweeps.play.workers.worker import Job, Work, Worker

_ADVICE = "Named as module:name, it would get processes of its own"

log = logging.getLogger("lmsolve")


@dataclass(frozen=True)
class Host:
    pool: Pool
    near: Pool  # for a few tasks, which are not worth starting a process for
    trusted: bool  # the work holds no code of the user's
    sendable: bool
    folder: str
    packages: frozenset[str]

    def job(self, work: Work, timeout: float | None = None) -> Job:
        return Job(work, timeout, self.folder, self.packages)


class Hosts:
    """The pools of one call of `evaluate` or `hit_probabilities`.

    The user's code runs in fresh processes, where it can do no harm and is never stale. Only an
    object that cannot be copied to them runs in this one.
    """

    def __init__(self, stack: ExitStack, workers: int | None, cluster: str | None, folder: str):
        self._pool = stack.enter_context(open_pool(workers, cluster))
        self._thread = stack.enter_context(Pool(1, Worker))
        self._threads = stack.enter_context(Pool(workers or 1, Worker))
        self._cluster, self._folder = cluster, folder
        self._told: set[str] = set()

    def host(
        self,
        name: str,
        names: list[Any],
        rest: Any = None,
        shared: bool = True,
        timed: bool = False,
    ) -> Host:
        """For work made of `names`, which may be objects too, and the `rest`.

        Threads may run it side by side unless they would have `shared` an object. Work that is
        `timed` needs a process, since nothing else can be stopped.
        """
        packages = frozenset(filter(None, map(package, names))) - {"lmsolve"}
        host = partial(Host, folder=self._folder, packages=packages)
        if is_plain([*names, rest]):
            if packages:
                return host(self._pool, self._pool, False, True)
            alone = self._pool.size == 1 and not (self._cluster or timed)
            return host(self._thread if alone else self._pool, self._thread, True, True)
        try:
            self._pool.run(Job(partial(idle, [names, rest]), None, self._folder, packages))
        except Unsendable as error:
            if self._cluster:
                raise InputError(
                    f"{name} cannot go to a cluster, as {error}: name it as module:name"
                ) from error
            if name not in self._told:
                log.warning("%s runs in this process, as %s. %s", name, error, _ADVICE)
                self._told.add(name)
            return host(self._thread if shared else self._threads, self._thread, False, False)
        return host(self._pool, self._pool, False, True)


@contextmanager
def open_hosts(workers: int | None, cluster: str | None, folder: str) -> Iterator[Hosts]:
    with ExitStack() as stack, importing_from(folder):
        yield Hosts(stack, workers, cluster, folder)


@contextmanager
def importing_from(folder: str) -> Iterator[None]:
    """Find modules in `folder` too, after those that are installed."""
    sys.path.append(folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
