"""The forms that a file may have. Each is parsed into a table, and all tables are read alike.

To add a form, write a function from a file's text to a `Table`, and give it a row in `FORMS`.
"""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from lmsolve.corpus import delimited, lists, nested, plain
from lmsolve.corpus.documents import ITEM_END, Document
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import Table
from lmsolve.errors import InputError

_START = 10_000  # characters by which a form is known
_BEFORE_CUE = re.compile(r"(?<=\n)[^\S\n]*\n(?:(?!.*-->).*\S.*\n)+")  # a note, or a cue's name
_NOT_SAID = re.compile(r"\[[^][]*\]|<[^<>]*>")
_PHONES = (  # the sounds of ARPAbet, with those that TIMIT, Festival and BEEP add
    r"(?:[ \t]+(?i:(?:A[AEHOWY]|AX[HR]?|E[AHLMNRY]|I[AHXY]|O[HWY]|U[AHWX])\d?"
    r"|[CDHJSTWZ]H|NG|[DN]X|HV|[BDFGHKLMNPQRSTVWYZ]))+"
)


class Form(NamedTuple):
    name: str  # as messages give it, after "it is"
    start: str  # a regular expression that matches the start of such a file
    parse: Callable[[str], Table] | None  # raises ValueError if it is broken; None refuses it
    kind: str | None = None  # of its entries, if that is always the same
    suffixes: tuple[str, ...] = ()  # a file named so is of this form, however it starts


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
    return Table.of_texts(_NOT_SAID.sub(" ", each.plaintext) for each in spoken)


def _treebank(text: str) -> Table:
    import conllu
    from conllu.exceptions import ParseException

    try:
        return Table.of_texts(map(_as_written, conllu.parse_incr(io.StringIO(text))))
    except ParseException as error:
        raise ValueError(error) from error


def _as_written(tokens: Any) -> str:
    """A treebank's sentence, with a space in place of each mark of punctuation."""
    written, done = [], 0
    for token in tokens:
        match token["id"]:
            case (_, "-", last):  # "du", which the words up to `last` spell out as "de" and "le"
                done = last
            case int(number) if number > done:
                pass
            case _:  # such a word, or one that is only understood
                continue
        joined = (token.get("misc") or {}).get("SpaceAfter") == "No"
        written.append(" " if token["upos"] == "PUNCT" else token["form"] + ("" if joined else " "))
    return " ".join("".join(written).split())


def _lines(entry: str) -> Callable[[str], Table]:
    """For a form that has no library. The pattern's groups are the columns."""
    pattern = re.compile(entry, re.M)
    return lambda text: Table.of_records("", [m.groupdict() for m in pattern.finditer(text)])


FORMS = (
    Form("a program's list", r"""[{(\[\s]+'|[\w :]+=\s*[{(\[]+\s*["'{]""", nested.from_literal),
    Form("JSON", r"""\[\s*["{[]|\{\s*["}]""", nested.from_json, suffixes=(".json", ".jsonl")),
    Form(
        "subtitles",  # the times of SubRip and WebVTT, SubStation's header, or MicroDVD's frames
        r"(.*\n)*?([\d:]+[.,]\d+ *--> *\d|\[Script Info\]|\{\d+\}\{\d)",
        _subtitles,
        "text",
    ),
    Form(
        "CoNLL-U",
        r"1(-\d+)?(\t[^\t\n]+){9}\n(.*\n)*?2\t[^\t\n]+\t[^\t\n]+\t[A-Z]+\t",
        _treebank,
        "phrases",
        (".conllu",),
    ),
    Form(
        "a pronouncing dictionary",
        rf"(?>\S++{_PHONES}( #.*)?\s*(\n|\Z)){{2,}}.*\Z",
        _lines(r"^(?P<word>[^\s(]+)"),
        "words",
    ),
    Form(
        "a Hunspell dictionary",  # a count, then stem/FLAGS or stem po:field; comments are indented
        r"\d+ *\n(.*\n)*?[^\s/]+/[^\s/]+( *\n|\t| \w\w:)",
        _lines(r"^(?! |\d+ *$)(?P<word>(?:(?! \w\w:)[^/\t\n])+)"),
        "words",
        (".dic",),
    ),
    Form(
        "a keyboard's word list",
        r"(dictionary=.*\s+)?word=[^,\n]*,f=",
        _lines(r"^ *word=(?P<word>[^,\n]*),f=(?P<f>\d+)"),
    ),
    Form("HTML or XML", r"(?i)<(\?xml|!doctype|html)", None),
    Form("records in YAML", r"([a-z_]+: .*\n){1,20}[a-z_]+:\s*\n|- [a-z_]+: .*\n +[a-z_]+:", None),
    Form("records in TOML or code", r"""(\[[\w.]+\]\s+)?[\w ]+ = ["'[({]""", None),
)


def parse(document: Document, reading: Reading) -> Table:
    """A document as the first form that claims it, or else as a delimited table, or as lines."""
    return _formed(document, reading) or _laid_out(lists.without_markers(document), reading)


def _formed(document: Document, reading: Reading) -> Table | None:
    text = document.text.replace(ITEM_END, "\n")
    start = text[:_START].lstrip()
    for form in (f for f in FORMS if document.suffix in f.suffixes or re.match(f.start, start)):
        problem = f"it is {form.name}; save it as plain text, or"
        try:
            if form.parse:
                return replace(form.parse(text), form=form.name, kind=form.kind)
        except (ValueError, LookupError, RecursionError, SyntaxError, TypeError) as error:
            problem = f"it begins as {form.name} but is broken ({error!s:.100}); mend it, or"
        if not (reading.get("kind") or document.itemised):
            raise InputError(f"{problem} {plain.AS_IT_STANDS}")
    return None


def _laid_out(document: Document, reading: Reading) -> Table:
    column = reading.get("column")
    declared = delimited.declared(document, column)
    if declared and len(declared.names) > 1 and (len(declared.lines) > 1 or any(declared.names)):
        return declared
    if table := delimited.evident(document, reading):
        return table
    lines = Table.of_lines(document)
    if not (document.itemised or reading.get("kind") in ("phrases", "text")):
        sample = lines.samples[0]
        table = lists.under_headings(document, sample) or lists.run_together(document.text, sample)
    if not (table or declared) and column:  # which may name the header of the only column
        return delimited.one_column(document, column)
    return table or declared or lines
