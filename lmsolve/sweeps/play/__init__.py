"""Step 3: play the games that the store lacks, and judge them.

In the sweep's own process:
schedule    takes each player through the rest, in this order
players     examines it, and finds its workers and its key
tasks       hands its games to the workers, and recovers from a worker that is lost
analysis    has the finished games judged and reviewed
played      its games, in the store and as the report gets them

In a worker, of which `workers/` takes care:
playing     plays games
reviewing   judges them

`replaying` shows a stored game again, long after its sweep.
"""
