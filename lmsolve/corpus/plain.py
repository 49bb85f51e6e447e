"""Telling plain words and prose from records that no form has claimed."""

import html
import re

from lmsolve.text import untokenised

AS_IT_STANDS = "take it as it stands with --kind words, phrases or text"
JUDGED = 2000  # characters of a line

# Words and numbers that spaces part, with punctuation only at their edges.
_EDGE = r"[!-/:;<>?\[\]_`]*+"
_NUMBER, _WORD = r"\d[\d.,:/-]*+", r"(?:[A-Za-z\x80-\U0010ffff]++[-'.&]*+)"
_PLAIN = re.compile(rf"(?>(?>{_EDGE}(?:{_NUMBER})?{_WORD}*{_EDGE})(?: {{1,3}}(?! )|$))+")
_FOOTNOTE = re.compile(r"\[\d{1,3}\]")
_EARLY = 100  # characters. A line that is a whole paragraph is bound to hold some mark further on.
# Records may be made of nothing else, but then they have one of these.
_FIELD = re.compile(
    r"""(?![-–—])[^"“]{1,30}(:|\ [-–—→/>]|\ -[->])\  | [(\[][^])]{1,25}[])]\   # a label
    | \S+\ [\d.]+\ [a-z]{1,4}$                      # a word, its count and its tag
    | \(.*\( | \(?'.*'\)?,?$ | ["(].*[")],$         # an item of a program's list
    | [A-Z]{2,}\ [a-z]                              # a headword and its definition
    | .*\ ( [\d.]+\ [\d.]+\                         # columns of figures, or a tag at the end
          | (?<![.?!]\ )([(\[][^\W\d][^)\]]{,24}[)\]] | (n|v|adj|adv)\. | (?<=[a-z]\ )[A-Z]+)$ )
    """,
    re.VERBOSE,
)
# The share of the lines that need not be plain. Among single words it is less.
_OF_PHRASES, _OF_WORDS = 0.5, 0.25
_NEARLY_ALL = 0.8
_FEWEST_TAGGED = 100  # lines; fewer may end alike by chance
_WORDS_PER_TAG = 3


def record(sample: list[str]) -> str | None:
    """A line that shows the sample to be records, or None if it is plainly words or prose."""
    sample = [_bare(line[:JUDGED]) or line for line in sample]
    odd = [line for line in sample if not _PLAIN.fullmatch(line[:_EARLY]) or _FIELD.match(line)]
    if len(odd) > (_OF_PHRASES if any(" " in line for line in sample) else _OF_WORDS) * len(sample):
        return odd[0]
    return sample[0] if _paired(sample) or _tagged(sample) else None


def _bare(line: str) -> str:
    """Without a tokeniser's marks, footnote numbers, or the signs around a heading of WikiText."""
    return html.unescape(_FOOTNOTE.sub("", untokenised(line))).strip().strip("= ")


def _paired(sample: list[str]) -> bool:
    """Whether the lines are like `Austin, Texas` or `Food, plum jam`, and are no sentences."""
    pairs = sum(line.rstrip(",").count(",") == 1 and line[-1] != "." for line in sample)
    return pairs > max(3, _NEARLY_ALL * len(sample))


def _tagged(sample: list[str]) -> bool:
    """Whether lines begin with all sorts of words but end in one of a few, as in tags or phones."""
    if len(sample) < _FEWEST_TAGGED:
        return False
    rows = [words for line in sample if len(words := re.findall(r"[^\W\d]\S*", line)) > 1]
    firsts, lasts = ({words[i] for words in rows} for i in (0, -1))
    return len(rows) > _NEARLY_ALL * len(sample) and 1 < len(lasts) < len(firsts) / _WORDS_PER_TAG
