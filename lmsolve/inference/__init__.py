"""A model's belief: the model times the evidence, summed exactly.

`plain` is the whole method in plain Python, so read it first. The other files get the same sums
over hundreds of thousands of words, and `posterior` is their one public face.

1. The subfolder `fragments/`, or for a game `boards/`, finds the words that fit the evidence.
2. `word_graph` joins them by the word n-grams, in arcs that `ngrams` lays. `lattice` does the same
   for the spellings that are not listed, by the letter n-gram.
3. `graph` sums over all paths, forward and backward.
4. `phrases` finds the likeliest texts, and `sampling` draws some.
"""
