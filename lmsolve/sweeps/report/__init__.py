"""What a sweep played, summed up and shown. Each module uses only those above it.

stats, figures, groups    intervals and tests; a player's totals; secrets by length and category
summary                   one row for each player
markup, tables, plots     text, Markdown, LaTeX, HTML and CSV; what the tables say; the pictures
results, report           what is stored and exported; the HTML page
"""
