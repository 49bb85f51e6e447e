"""Many games by many players: a sweep file goes in, and records, figures and a report come out.

`run.evaluate` takes a sweep through four steps. Each has a folder, and uses only those before it.

plan/     read the file, and work out who plays which secrets
store/    find what was played before, and keep each new game as it comes in
play/     play the rest on many processes, and judge the games
report/   sum the games up as figures, tables, plots and a page

`batch` uses the same processes for `hit_probabilities`.
"""
