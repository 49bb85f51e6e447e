"""A board: the evidence that games give, many times a game.

A board is a fragment too, and goes through the same word graph, lattice and search. What differs
here is that its words have known places, which makes it far quicker, as
`evaluation/benchmarks/fragments.py` shows:

- Each word of the board is a *slot*, which is worked out by itself and remembered across games.
- `listed` finds a slot's words by sets of bits, where a fragment walks the whole vocabulary.
- `unlisted` sums a slot's lattice at once, so its spellings are one plain exit of the word graph.
- Under a lone unigram the slots are `independent`, and need no graph.

A game also asks what no fragment does: whether each letter shows anywhere, and what that would
tell. `chain` and `reveals` work that out, and `sums` takes rejected answers out of every figure.
"""
