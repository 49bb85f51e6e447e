"""A model's belief: the model times the evidence, summed exactly.

`plain` is the whole method in plain Python, so read it first. The other files get the same sums
over hundreds of thousands of words, and `posterior` is their one public face.

1. Find the words that fit.
   `fragments/` does so for any evidence, and `boards/` more quickly for a game. Both use `kinds`,
   which takes alike words as one, and `index`, which holds what is worked out once for a model.
2. Make a graph of them.
   The words meet at `junctions`, and `layout` puts the arcs between them in order. The kernels of
   `ngrams` lay those arcs, working in `ngram_arrays`, and `ngram_arcs` calls them. `open_junction`
   keeps those of a wide gap. `lattice` is the graph of the spellings that are not listed.
3. Sum over its paths.
   `graph` passes forward and backward, and `loops` repeats that where the graph has loops, with
   `extrapolation`. `word_graph` holds the sums, and `scratch` lends working arrays.
4. Read texts off it.
   `phrases` finds the likeliest, and `sampling` draws some. Both get real words for the graph's
   nodes from `choices`, which has `spellings` spell out unlisted ones. `ranking` cuts each beam.
"""
