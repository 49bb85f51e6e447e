"""The markup and the English with which replies offer a move, or take one back."""

from enum import IntEnum

import regex


class Force(IntEnum):
    """How plainly a reply offers a move."""

    MENTIONED = 0  # The commonest letter is e.
    DECLARED = 1  # I guess e.
    MARKED = 2  # [e], or Guess: e, or the letter on a line of its own


def _pattern(text: str) -> regex.Pattern[str]:
    return regex.compile(text, regex.IGNORECASE | regex.MULTILINE)


NEAR = 200  # characters on either side of a move that can qualify it
QUOTES = "\"'“”‘’«»"

# Markup. Every way of marking a move is rewritten as square brackets.

# \text{e}, which LaTeX may put inside a box
STYLE = _pattern(r"\\(?:text|math)[a-z]{0,4}\{([^{}]*+)\}")
# \boxed{e} and <answer>e</answer>
MARK = _pattern(r"\\boxed\{(?P<move>[^{}]*+)\}|<(answer|guess|letter|move)>(?P<move>[^<]*+)</\2>")
# Bold, code and LaTeX's delimiters
DECORATION = _pattern(r"[*`$]|\\[][()]")
# [e] and [Guess: e]
BRACKETS = _pattern(r"\[(?:\w++:)?([^][]*+)\]")
LINE = _pattern(r"^.+$")
# w h e e l
SPACED = _pattern(r"\S(?: \S)++")

# The words that lead up to a move, and the move that follows them.

_NOUN = r"(?:guess|answer|move|choice|call)"
_IS = r"(?: is| will be| would be)"
CUES = {
    Force.MARKED: _pattern(rf"\b(?:{_NOUN}|letter|action)\"? ?[:=]|\bfinal {_NOUN}{_IS}\b"),
    Force.DECLARED: _pattern(
        rf"\b(?:{_NOUN}{_IS}|guess(?:ing)?|call|choose|pick|select|try|say|play"
        r"|(?:go|going|start|begin) (?:with|for)|(?:how|what) about|give me"
        r"|is (?:there|it)|can i have|does (?:it|the \w++) (?:contain|have))\b"
        r"(?! (?:again|another|it|not|now|one|so|something|that|this)\W*$)"
    ),
    Force.MENTIONED: _pattern(
        rf"\b(?:(?:letter|word|phrase)(?: to \w++)?{_IS}|it is|it['’]s|think)\b"
        r"|^the(?= letter \w\W*$)|^(?=\w(?: [-–—] |,? please| is my ))"
    ),
}
# A letter by itself, and no part of it's, e.g. or x-ray
_LONE = r"(?<![\w'’.-])\p{L}\p{M}*+(?![\w-]|['’.]\w)"
# "I" and "a" are words, and no letters, when a sentence carries on from them.
_A_WORD = r"(?<!letter )[ai] (?!(?:or|and|as|because|since|for|next|now|please)\b)[\w\"'“‘]"
_LETTER = rf"(?!{_A_WORD})[{QUOTES}]?(?P<move>{_LONE}|(?<=['‘])\p{{L}}(?=['’]))[{QUOTES}]?"
# After a cue: e, the letter E, or an 'e'
NEXT_LETTER = _pattern(rf":?\s*+(?:(?:the |an? )?(?:letter|vowel|consonant):? |an? )?{_LETTER}")
# After a cue: "wheel", or else the rest of the sentence
NEXT_ANSWER = _pattern(
    r":?\s*+(?:the (?:word|phrase) )?"
    rf"(?:[\"“](?P<move>[^\"”\n]{{2,{NEAR}}})[\"”]|(?P<move>[^.!?\n]{{2,{NEAR}}}+))"
)
ANY_LETTER = _pattern(_LETTER)

# What takes a move back, or leaves it in doubt.

# Before a move: I won't guess e, I could try e
DENIED = _pattern(
    r"(?:\b(?:not|cannot|never|avoid|than|instead of|could|might(?! as well)|may"
    r"|if(?: i| we)?)|n['’]t)"
    r"(?: (?!(?:i|we|so|but|let)\b)\w++){0,4} ?\Z"
)
# After a move: [e] missed, [e] is wrong
DENIED_AFTER = _pattern(
    r" (?:missed|(?:is|was|has|would)(?: not|n['’]t|(?: be)?(?: an?)? (?:bad|wrong|already)))\b"
)
# Or maybe [e]
OR_BEFORE = _pattern(r"\bor\b(?:[ ,]++(?:i\b|[\w'’]{2,}+)){0,3}[ ,]*+\Z")
OR_AFTER = _pattern(r"\W*+or\b")
# Letters beyond this are a reason, and no rival: I guess e, as t is rare
CLAUSE_END = _pattern(r"[.!?](?!\w)|\n|\b(?:because|since|as|which|not|than)\b|\",")
# Two moves are both meant if what lies between them only lists them, or holds no change of mind.
LISTED = _pattern(r"(?:[\W\d]|\b(?:and|then|i|also|guess|call|try)\b)*+")
CHANGE = _pattern(r"[.!?\n]|\b(?:so|but|no|instead|therefore|actually|final)\b")
LETTERS = _pattern(r"\p{L}")
