"""Evidence about a text, as a weighted automaton.

`fragment` is what users write. `syntax` parses its pattern, `patterns` makes an automaton of the
parse, and `automaton` is what inference reads.
"""
