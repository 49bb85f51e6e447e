"""A fragment: evidence in its general form.

`trie` finds the listed words that its automaton reads, and `unlisted` has all other spellings.
`readings` makes the word graph of both, and `sums` answers each question from that.
"""
