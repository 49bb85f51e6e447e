"""Any work on many processes, which survives their hangs and crashes. It knows nothing of games.

hosting   where work runs: in a pool's processes, or on a thread of this one
pools     one job over many tasks, on this computer or on a dask cluster
worker    one worker, watched from outside
serving   its process, from inside
imports   which of the user's modules it has run
"""
