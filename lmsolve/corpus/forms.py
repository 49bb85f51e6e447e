"""A text is parsed by the first form that claims it. If none does, its lines are the table."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from lmsolve.corpus import delimited, lists, nested, plain
from lmsolve.corpus.documents import PARAGRAPH, Document
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import Table
from lmsolve.errors import InputError

_START = 10_000  # characters by which a form is known
_BEFORE_CUE = re.compile(r"(?<=\n)[^\S\n]*\n(?:(?!.*-->).*\S.*\n)+")  # a note, or a cue's name
_NOT_SAID = re.compile(r"\[[^][]*\]|<[^<>]*>")
_PHONE = r"[ \t]+(?i:(?:A[AEHOWY]|E[HRY]|I[HY]|O[WY]|U[HW])\d?|[CDHJSTZ]H|NG|[BDFGKLMNPRSTVWYZ])"


class _Form(NamedTuple):
    name: str
    start: str  # a pattern for how it begins
    parse: Callable[[str], Table] | None  # None if it is refused
    kind: str | None = None
    suffixes: tuple[str, ...] = ()  # a file with one is of the form, however it begins


def _subtitles(text: str) -> Table:
    import pysubs2

    if "WEBVTT" in text[:100]:  # the library would take what stands before a cue for speech
        text = _BEFORE_CUE.sub("\n", text + "\n")
        text = re.sub(r"<[\d:.]+>", "", text)  # and a line with two words' times for a new cue
    try:
        events = pysubs2.SSAFile.from_string(text, fps=25, keep_html_tags=True)  # any rate will do
    except pysubs2.Pysubs2Error as error:
        raise ValueError(error) from error
    spoken = (e for e in events if not e.is_comment and not ("\\p" in e.text and e.is_drawing))
    return Table("", ["text"], [[_NOT_SAID.sub(" ", each.plaintext) for each in spoken]])


def _lines(entry: str) -> Callable[[str], Table]:
    """For a form that has no library. The pattern's groups are the columns."""
    pattern = re.compile(entry, re.M)
    return lambda text: Table.of_records("", [m.groupdict() for m in pattern.finditer(text)])


_FORMS = (
    _Form("a program's list", r"""[{(\[\s]+'|[\w :]+=\s*[{(\[]+\s*["'{]""", nested.from_literal),
    _Form("JSON", r"""\[\s*["{[]|\{\s*["}]""", nested.from_json, suffixes=(".json", ".jsonl")),
    _Form(
        "subtitles",  # the times of SubRip and WebVTT, SubStation's header, or MicroDVD's frames
        r"(.*\n)*?([\d:]+[.,]\d+ *--> *\d|\[Script Info\]|\{\d+\}\{\d)",
        _subtitles,
        "text",
    ),
    _Form(
        "a pronouncing dictionary",
        rf"(?>\S++({_PHONE})+( #.*)?\s*(\n|\Z)){{2,}}.*\Z",
        _lines(r"^(?P<word>[^\s(]+)"),
        "words",
    ),
    _Form(
        "a Hunspell dictionary",  # a count, then stem/FLAGS or stem po:field; comments are indented
        r"\d+ *\n(.*\n)*?[^\s/]+/[^\s/]+( *\n|\t| \w\w:)",
        _lines(r"^(?! |\d+ *$)(?P<word>(?:(?! \w\w:)[^/\t\n])+)"),
        "words",
        (".dic",),
    ),
    _Form(
        "a keyboard's word list",
        r"(dictionary=.*\s+)?word=[^,\n]*,f=",
        _lines(r"^ *word=(?P<word>[^,\n]*),f=(?P<f>\d+)"),
    ),
    _Form("HTML or XML", r"(?i)<(\?xml|!doctype|html)", None),
    _Form("records in YAML", r"([a-z_]+: .*\n){1,20}[a-z_]+:\s*\n|- [a-z_]+: .*\n +[a-z_]+:", None),
    _Form("records in TOML or code", r"""(\[[\w.]+\]\s+)?[\w ]+ = ["'[({]""", None),
)


def parse(document: Document, reading: Reading) -> Table:
    kind, text = reading.get("kind"), document.text.replace(PARAGRAPH, "\n")
    start = text[:_START].lstrip()
    for form in (f for f in _FORMS if document.suffix in f.suffixes or re.match(f.start, start)):
        problem = f"it is {form.name}; save it as plain text, or"
        try:
            if form.parse:
                return replace(form.parse(text), form=form.name, kind=form.kind)
        except (ValueError, LookupError, RecursionError, SyntaxError, TypeError) as error:
            problem = f"it begins as {form.name} but is broken ({error!s:.100}); mend it, or"
        if not (kind or document.itemised):
            raise InputError(f"{problem} {plain.AS_IT_STANDS}")
    document = lists.without_markers(document)
    if table := delimited.table(document, reading):
        return table
    lines = Table.of_lines(document)
    if not (document.itemised or kind in ("phrases", "text")):
        sample = lines.samples[0]
        table = lists.under_headings(document, sample) or lists.run_together(document.text, sample)
    return table or delimited.one_column(document, reading) or lines
