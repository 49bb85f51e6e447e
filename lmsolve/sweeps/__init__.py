"""Many games by many players: a sweep file in; records, figures and a report out.

`run` drives the rest, in this order:

settings, plan, names    what the file may hold; the players that it makes; names and labels
splits, models           the secrets and the training data; the models, made only when needed
entrants, keys, store    each player examined; all that its games depend on; what is kept
schedule, dealing        what each player has left to do; tasks out, and games back
workers/                 processes on this computer or a cluster, which may hang or crash
makers                   how a worker makes its own guesser, prior and games
playing, reviewing       what it does with them: play, and judge what was played
played                   each player's games, as they are handed to
reporting/               figures, tables, plots and the report

`replaying` shows one stored game again. `batch` uses the workers for `hit_probabilities`.
"""
