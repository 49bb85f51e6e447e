"""Many games by many players: a sweep file in; records, figures and a report out.

`run` drives the rest. A sweep is planned:

settings, plan, names    what its file may hold; the players that it makes; names and labels
splits                   the secrets and the training data
recipes, models          how a model is made; which need to be
entrants, keys           each player examined; digests of all that its games depend on
store, ledger            what is kept for the next run; one player's part of it

It is played:

schedule, dealing        what each player has left to do; tasks out, games back
hosting, pools           where work may run; this computer's workers, or a dask cluster's
workers, serving         one worker, watched from outside; its process, from inside
makers, sources          how a worker makes a guesser; which of the user's modules it ran
playing, reviewing       its games; their regrets, and the worst of them move by move

And what was `played` is summed up and shown:

summary, figures         a player's row; how each figure is read off the games
stats, groups            intervals and tests; secrets by length or category
results, replaying       what is stored; one stored game again
tables, markup           what the tables hold; as text, Markdown, LaTeX, HTML or CSV
plots, report            the pictures; the page

`batch` uses the same workers for `hit_probabilities`.
"""
