"""Step 4: sum up what was played, and show it. Each module uses only those above it.

stats, figures, groups    intervals and tests; a player's totals; secrets by length and category
summary                   one row for each player
markup, tables, plots     text, Markdown, LaTeX, HTML and CSV; what the tables say; the pictures
results, page             what is stored and exported; the HTML page
"""
