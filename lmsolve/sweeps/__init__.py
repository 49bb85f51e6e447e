"""Many games by many players: a sweep file in; records, figures and a report out.

`run` drives the rest, in this order:

plan, splits, players    the sweep file; secrets and training data; models and guessers
workers, match, store    joblib and dask; the games that a worker plays; games kept on disk
summary, figures, stats  records and rows; a player's tally; intervals and tests
results                  what is stored, and shown by tables, plots and report
"""
