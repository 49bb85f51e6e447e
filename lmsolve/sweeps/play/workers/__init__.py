"""Any work on many processes, which survives their hangs and crashes. It knows nothing of games.

placing   where a piece of work runs: in a pool's processes, or on a thread of this one
pools     one job over many tasks, on this computer
cluster   the same on a dask cluster
jobs      what a worker is given, and what comes back
worker    one worker, watched from outside
serving   its process, from inside
tracing   which of the user's modules and files that process uses

Why not a library's pool? pebble comes closest, since it can stop a task that hangs. But in pebble
5.2 the timeout is for a whole task, where ours is for one move, and a task that dies tells nothing
of how far it got. A worker that exits with status 0 is never missed, so its task waits for ever. A
stopped worker's children live on. And like all pools built on `multiprocessing`, it cannot start
inside a dask worker, which is a daemon. Making up for these takes a pipe and a watcher for each
process, and those are nearly all that `worker` and `serving` hold.
"""
