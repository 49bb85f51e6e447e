"""Where a piece of work runs: in a pool's processes, or on a thread of this one."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from lmsolve.errors import InputError
from lmsolve.sweeps.plan.names import is_plain, package
from lmsolve.sweeps.play.workers.cluster import Cluster
from lmsolve.sweeps.play.workers.jobs import Job, UserCode, Work, idle
from lmsolve.sweeps.play.workers.pools import Pool, cores
from lmsolve.sweeps.play.workers.worker import Worker
from lmsolve.sweeps.store.pickling import Unsendable

MAX_WORKERS = 1024
_ADVICE = "Named as module:name, it would get processes of its own"

log = logging.getLogger("lmsolve")


@dataclass(frozen=True)
class Placement:
    """The pools for one player's or judge's work."""

    pool: Pool
    near: Pool  # for a few tasks, which are not worth starting a process for
    folder: str
    user_code: UserCode | None = None  # None if all of the code is lmsolve's
    sendable: bool = True

    def job(self, work: Work, timeout: float | None = None) -> Job:
        return Job(work, timeout, self.folder, self.user_code)


@dataclass
class Pools:
    """The pools of one call of `evaluate` or `hit_probabilities`.

    The user's code runs in fresh processes, where it can do no harm and is never stale. Only an
    object that cannot be copied to them runs in this one.
    """

    processes: Pool
    thread: Pool
    threads: Pool
    folder: str

    def __post_init__(self) -> None:
        self._warned: set[str] = set()

    def place(
        self,
        owner: str,
        names: list[Any],
        settings: Any = None,
        shared: bool = True,
        timed: bool = False,
    ) -> Placement:
        """For work made of `names`, which may be objects too, and of their `settings`.

        Threads may run it side by side unless they would have `shared` an object. Work that is
        `timed` needs a process, since nothing else can be stopped.
        """
        processes, on_cluster = self.processes, isinstance(self.processes, Cluster)
        code = UserCode(owner, frozenset(filter(None, map(package, names))) - {"lmsolve"})
        plain = is_plain([*names, settings])
        if plain and not code.packages:
            alone = processes.size == 1 and not (on_cluster or timed)
            return Placement(self.thread if alone else processes, self.thread, self.folder)
        placement = Placement(processes, processes, self.folder, code)
        try:
            if not plain:
                processes.run(placement.job(partial(idle, [names, settings])))
            return placement
        except Unsendable as error:
            if on_cluster:
                raise InputError(
                    f"{owner} cannot go to a cluster, as {error}: name it as module:name"
                ) from error
            if owner not in self._warned:
                log.warning("%s runs in this process, as %s. %s", owner, error, _ADVICE)
                self._warned.add(owner)
        pool = self.thread if shared else self.threads
        return Placement(pool, self.thread, self.folder, code, sendable=False)


@contextmanager
def open_pools(workers: int | None, cluster: str | None, folder: str) -> Iterator[Pools]:
    """So many processes, by default one a core, or else the cluster at that address."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS}, not {workers}")
    with (
        Pool(workers or cores()) if cluster is None else Cluster(cluster) as processes,
        Pool(1, Worker) as thread,
        Pool(workers or 1, Worker) as threads,
        importing_from(folder),
    ):
        yield Pools(processes, thread, threads, folder)


@contextmanager
def importing_from(folder: str) -> Iterator[None]:
    """Find modules in `folder` too, after those that are installed."""
    sys.path.append(folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
