"""Boards as people type them and as programs print them, turned into a plain pattern.

The danger is a board whose squares are set apart, as in `W,H,_,_,L`, being taken for words of one
letter. Such a board is read where its form leaves no doubt, and is otherwise refused.
"""

import re
import shlex

import regex

from lmsolve.errors import InputError
from lmsolve.text import BLANK, MAX_WORD, is_letter

MAX_TYPED = 10_000  # ten for each square of the largest board
_LENGTHS = re.compile(r"[(\[]?([0-9]+(?:[\s,/-]+[0-9]+)*)[)\]]?")
_QUOTED = re.compile(r"'+([^']{2,})'+")
_ITEM = re.compile(r"""(['"])(.*?)\1|none|null""")  # of a list that a program printed
_BOXED = re.compile(r"(?:\[ ?. ?\][\s/]*){2,}")
_TILE = re.compile(r"[^\W\d_]{2,3}")  # a square of several letters, as Dutch IJ
_TWO_SQUARES = regex.compile(r"[\p{L}\p{M}_]{2}")
_JOINED = re.compile(r"\w(?:[-.·:]\w){3,}")  # w-h-_-_-l
_PADDED = re.compile(r"(?:[^_ ]*_ )+[^_ ]*_?")
_INITIALS = re.compile(r"(?<!\S)(?:\S\.){2,}\S?(?!\S)")
_REGULAR = re.compile(r"\[[^\]_]*\]|\{[0-9,]+\}|[._\]](?:\+|\*(?!\*))|\S\|\S|\\|^\^|\$$")


def pattern(text: str, blank: str = "") -> str:
    """The squares of a board in lower case, with `_` for each blank and spaces between words."""
    if len(text) > MAX_TYPED:
        raise InputError(f"a board is typed in at most {MAX_TYPED:,} characters")
    text = re.sub(r"\\([_*])", r"\1", text.strip())  # as Markdown escapes them
    for symbol in blank:
        text = text.replace(symbol, BLANK)
    if lengths := _LENGTHS.fullmatch(text):
        return re.sub(r"[0-9]+", _blanks, re.sub(r"[\s,/]+", " ", lengths[1]))
    if quoted := _QUOTED.fullmatch(text):  # by Markdown, or by a shell that keeps the quotes
        text = quoted[1].strip()
    read = _printed(text) or _delimited(text) or _spaced(text.replace("*", BLANK))
    if read is None:
        _check_no_expression(text)
        read = text
    read = read.replace("*", BLANK)
    if "?" in read and (BLANK not in read or re.search(r"\?\w", read)):
        raise InputError("a blank is _ or *; if ? marks one, pass --blank '?'")
    return read


def _printed(text: str) -> str | None:
    """A list as a program prints it: `['w', 'h', '_']`, a list of such words, or `[w][h][_]`."""
    if _BOXED.fullmatch(text):
        return _spaced(re.sub(r"\[ ?(.) ?\]", lambda box: (box[1].strip() or BLANK) + " ", text))
    if not re.fullmatch(r"[(\[{].*[)\]}]", text, re.S):
        return None
    if re.search(r"[^\s,()\[\]{}]", _ITEM.sub("", text)):  # its items have no quotes
        return _delimited(text[1:-1]) or _spaced(text[1:-1])
    words = []
    for word in re.split(r"\],?\s*\[", text):
        items = [(item[2] or " ") if item[1] else BLANK for item in _ITEM.finditer(word)]
        words.append(("" if _are_squares(items) else " ").join(items))
    return " ".join(words)


def _delimited(text: str) -> str | None:
    """Squares parted by a mark, as in `w,h,_`. An empty cell or a slash parts words."""
    for mark in ",;|":
        cells = text.strip(mark).split(mark)
        squares = " ".join(cells).replace("/", " ").split()
        many = 2 * (len(cells) - 1) >= len(squares) > 1 + (" " in text)  # `_, _` is two words
        if many and _are_squares(squares):
            return "".join(cell.strip().replace("/", " ") or " " for cell in cells)
    return None


def _spaced(text: str) -> str | None:
    """Squares parted by spaces, as in `w h _`. A wider gap, a slash or a line end parts words."""
    words = re.split(r"/|\n|(?<=\s)\|(?=\s)", text)
    tokens = " ".join(words).split()
    marked = [token for token in tokens if len(token) > 1]  # as the `_,` of `h _ _ _ _, y _ _`
    if 2 * len(marked) < len(tokens) and not any(map(_TWO_SQUARES.search, marked)):
        gaps = (len(gap) for word in words for gap in re.findall(r"\s+", word.strip()))
        wider = rf"\s{{{min(gaps, default=1) + 1},}}"
        words = ["".join(part.split()) for word in words for part in re.split(wider, word)]
        if len(words) < 3 or max(map(len, words)) > 1:
            return " ".join(words)
    elif not _may_be_spaced(tokens):
        return None
    elif "/" in text and len(words) > 1:
        return " ".join("".join(word.split()) for word in words)
    raise InputError(
        "these could be the squares of one word, or short words: type each word's squares with "
        "nothing between them, and put / between words"
    )


def _may_be_spaced(tokens: list[str]) -> bool:
    """Whether more squares stand alone than words of one letter would explain."""
    if len(tokens) < 3:
        return _JOINED.fullmatch(" ".join(tokens)) is not None
    alone = [token == BLANK or is_letter(token) for token in tokens]
    three_in_a_row = any(all(alone[i : i + 3]) for i in range(len(tokens) - 2))
    # Many programs print a space after each blank and none after a letter: `wh_ _ l`.
    padded = BLANK in tokens and _PADDED.fullmatch(" ".join(tokens)) is not None
    return three_in_a_row or padded or _are_squares(tokens)


def _are_squares(tokens: list[str]) -> bool:
    """Whether each could be one square, and at least half of them are one character."""
    longer = [token for token in tokens if len(token) > 1]
    return all(map(_TILE.fullmatch, longer)) and 2 * len(longer) <= len(tokens)


def _check_no_expression(text: str) -> None:
    if _REGULAR.search(_INITIALS.sub("", text)):
        raise InputError(
            "a board has one symbol for each square, and this looks like a regular expression: "
            f"try lmsolve fill {shlex.quote(text[:200])}"
        )


def _blanks(number: re.Match[str]) -> str:
    if len(number[0]) > 3 or not 0 < int(number[0]) <= MAX_WORD:
        raise InputError(f"a word has 1 to {MAX_WORD} letters, not {number[0][:20]}")
    return BLANK * int(number[0])
