"""Refusing a text that no form claimed, unless it is plainly words or prose."""

import html
import re

import regex

from lmsolve.errors import InputError

# Forms that are not read, by how they begin.
_UNREAD = {
    "HTML or XML": re.compile(r"\s*<(\?xml|!doctype|html)", re.I),
    "records in YAML": re.compile(r"\s*(---\n|[a-z_]+: .*\n){1,20}[a-z_]+:\s*\n *- "),
    "records in TOML or code": re.compile(r"""\s*(\[[\w.]+\]\s+)?\w+ = ["'[]"""),
}
# What few lines of words or prose hold, and most lines of records, code or markup do.
_STRUCTURE = regex.compile(
    r"""[|={}\\^~\t] | ^<.*>$ | ^\(.*\(  # signs and brackets
    | \pL[,;:/_#@*+]\pL | \pL\d          # a mark or a digit wedged into a word
    | ^.{1,30}(:|\s[-–→]|\s->)\s         # a label
    | ^\[[^]]{1,25}\]\s | [^.?!]\s[(\[]\pL[^)\]]{0,24}[)\]]$  # a label in brackets
    | ^\(?'.*'\)?$ | ^['"(].*['")],$     # an item of a program's list
    | \s[\d.]+\s[\d.]+\s | \pL\s{4,}\pL  # columns of figures, or of words
    | ^[^A-Z\s]+(\s[A-Z]+)+$ | ^[A-Z]{2,}\s[a-z]  # a word with its tags or definition
    | \s(n|v|adj|adv)\.$                 # or with its part of speech
    """,
    regex.VERBOSE,
)
# The share of the lines that may hold such structure. Single words hold it less often still.
_OF_PHRASES, _OF_WORDS = 0.5, 0.25
_EARLY = 100  # characters. A line that is a whole paragraph is bound to hold some mark further on.
_NEARLY_ALL = 0.9
_FEWEST_TAGGED = 100  # lines; fewer may end alike by chance
_WORDS_PER_TAG = 3


def check(text: str, sample: list[str]) -> None:
    settle = "take it as it stands with --kind words, phrases or text"
    for form, start in _UNREAD.items():
        if start.match(text):
            raise InputError(f"it is {form}; save it as plain text, or {settle}")
    sample = [html.unescape(line).strip() or line for line in sample]
    marked = [line for line in sample if (m := _STRUCTURE.search(line)) and m.start() < _EARLY]
    allowed = _OF_PHRASES if any(" " in line for line in sample) else _OF_WORDS
    if len(marked) > allowed * len(sample) or _paired(sample) or _tagged(sample):
        example = f"records, such as {(marked or sample)[0][:40]!r}"
        raise InputError(f"it looks like {example}; pick a column with --column, or {settle}")


def _paired(sample: list[str]) -> bool:
    """Whether the lines are like `Austin, Texas`, and are no sentences."""
    pairs = sum(line.rstrip(",").count(",") == 1 and line[-1] not in ".?!" for line in sample)
    return pairs > max(2, _NEARLY_ALL * len(sample))


def _tagged(sample: list[str]) -> bool:
    """Whether lines have equally many words, and the last is one of a few, as tags are."""
    rows = list(map(str.split, sample))
    words, tags = ({row[i] for row in rows} for i in (0, -1))
    even = sum(len(row) == len(rows[-1]) > 1 for row in rows)
    few = len(tags) > 1 and len(words) > _WORDS_PER_TAG * len(tags)
    return few and even > max(_FEWEST_TAGGED, _NEARLY_ALL * len(rows))
