"""One normal form and one tokeniser, for training, scoring and boards alike."""

import re
import unicodedata
from functools import lru_cache

import regex

APOSTROPHE = "'"
BLANK = "_"
MAX_WORD = 100  # letters, on a board
NUMBER = "#"  # what every number looks like to a model

# Marks count as letters: the vowel signs of many scripts are combining marks.
_LETTER = r"\p{L}\p{M}"
_IS_LETTER = regex.compile(f"[{_LETTER}]")
_TOKEN = r"(?<!')'*+[{0}][{0}']*+|&|\p{{N}}+(?:[.,:]\p{{N}}+)*"
TEXT_TOKEN = regex.compile(_TOKEN.format(_LETTER))
BOARD_TOKEN = regex.compile(_TOKEN.format(_LETTER + BLANK))

_TYPOGRAPHY = (
    (re.compile("[’‘ʼ´`′]"), APOSTROPHE),
    (re.compile("[‐-―−]"), "-"),
    (re.compile("[\u00a0\u2000-\u200a\u202f\u3000]"), " "),
    (re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]"), ""),  # invisible
    (re.compile("[ﬀ-ﬆ]"), lambda ligature: unicodedata.normalize("NFKC", ligature[0])),
)
# What tokenisers leave in corpora such as WikiText and the Penn Treebank: a sign that is quick to
# look for, the whole pattern, and what it stands for. A word taken out is a gap, as a number is.
_CLITIC = r"(?i:s|t|re|ve|ll|d|m)(?!\S)"
_TOKENISED = [
    (re.compile(sign).search, re.compile(token), typed)
    for sign, token, typed in (
        *((f"{a}(?<= .){_CLITIC}", f" {a}(?={_CLITIC})", a) for a in "'’"),
        *((f"{a}(?<= [nN].)", rf" (?=[nN]{a}[tT](?!\S))", "") for a in "'’"),
        ("@[-,.]@", " @([-,.])@ ", r"\1"),
        ("<", "<(?i:(?:unk|oov|num)>(?:['’]s)?)", " 0 "),
        ("-...-", r"-[LRlr][RCSrcs][Bb]-(?<!\S.{5})", "("),
    )
]
# Letters that Unicode does not decompose.
_PLAIN = {"æ": "ae", "œ": "oe", "ß": "ss", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i"}
# Marks that a writer may leave out: those of Latin, Greek and Cyrillic, then Hebrew and Arabic.
_ACCENTS = regex.compile(r"(?=\p{M})[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]")
_FINALS = dict(zip("ςךםןףץ", "σכמנפצ", strict=True))


def normalise(text: str) -> str:
    """Lower case and composed, with plain apostrophes, dashes and spaces. Keeps `ß`."""
    if not text.isascii() or "`" in text:
        text = typed_plainly(text).replace("İ", "i")  # lower() would add a dot
    return text.lower()


def typed_plainly(text: str) -> str:
    """The same, but in the case that it was typed in."""
    for typed, plain in _TYPOGRAPHY:
        text = typed.sub(plain, text)
    return unicodedata.normalize("NFC", text)


def untokenised(text: str) -> str:
    """`did n't see a well @-@ worn <unk>` as `didn't see a well-worn 0`."""
    for has_sign, token, typed in _TOKENISED:
        if has_sign(text):
            text = token.sub(typed, text)
    return text


@lru_cache(maxsize=4096)
def is_letter(symbol: str) -> bool:
    return _IS_LETTER.fullmatch(symbol) is not None


def as_word(token: str) -> str:
    """The word that a model sees for a token."""
    return "and" if token == "&" else NUMBER if unicodedata.category(token[0])[0] == "N" else token


def words(text: str) -> list[str]:
    """The words of a text. Apostrophes belong to them; other punctuation parts them."""
    return [as_word(token) for token in TEXT_TOKEN.findall(normalise(text))]


def without_accents(text: str) -> str:
    """Normalised text in `plain` letters. To keep those of an alphabet, use `languages.fold`."""
    if text.isascii():
        return text
    return text.translate({ord(c): plain(c) for c in set(text) if is_letter(c)})


def without_finals(text: str) -> str:
    """Greek and Hebrew final forms as their plain letters."""
    if not text.isascii():
        for final, letter in _FINALS.items():  # `translate` is many times slower beyond ASCII
            text = text.replace(final, letter)
    return text


def plain(letter: str) -> str:
    """The letters that are left of one without its accent, ligature or final form."""
    parts = without_finals(unicodedata.normalize("NFKD", letter).lower())
    bare = "".join(_PLAIN.get(c, c) for c in _ACCENTS.sub("", parts))
    return unicodedata.normalize("NFC", bare)


def category_key(name: str) -> str:
    """A category's name, whatever its case, punctuation or spelling of `&`."""
    bare = without_accents(normalise(name.replace("&amp;", "&")))
    tokens = TEXT_TOKEN.findall(bare.replace(APOSTROPHE, ""))
    return " ".join("and" if token == "&" else token for token in tokens)


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
