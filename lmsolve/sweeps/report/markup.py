"""A table written as plain text, Markdown, LaTeX, HTML or CSV. Users' text stays text in each."""

import html
import json
import re
import shutil
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.cells import cell_len

from lmsolve.files import csv_row
from lmsolve.text import printable

GAP = "  "

_LATEX_TEXT = str.maketrans(
    {symbol: "\\" + symbol for symbol in "#$%&_{}"}
    | {symbol: "{" + symbol + "}" for symbol in "[]*"}  # after \\ they would be its arguments
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "|": r"\textbar{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "–": "--",
    }
)
_LATEX_MATH = str.maketrans({"%": r"\%", "±": r"\pm ", "≤": r"{\le}", " ": r"\,"})
# An underscore inside a word means nothing to Markdown, so `word_order` is left as it is.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


class Number(NamedTuple):
    """A cell of our own making, such as `85.4%` with `±1.0`. Any other cell is text."""

    value: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.interval}".rstrip()


Cell = str | Number


@dataclass(frozen=True)
class TextTable:
    """Cells that are ready to print. The first `labels` columns name a row."""

    title: str
    header: list[str]
    rows: list[list[Cell]]
    labels: int = 1

    def text(self) -> str:
        """Aligned columns. Those that would pass the terminal's edge go below, labelled again.

        With no terminal, as in a notebook or a pipe, the width is $COLUMNS, or else 80.
        """
        columns = []
        for i, cells in enumerate(zip(*self._lines(printable, str), strict=True)):
            wide = max(map(cell_len, cells))
            pads = [(cell, " " * (wide - cell_len(cell))) for cell in cells]
            columns.append([cell + pad if i < self.labels else pad + cell for cell, pad in pads])
        labels, width = columns[: self.labels], shutil.get_terminal_size().columns
        groups: list[list[list[str]]] = []
        for heading, column in zip(self.header[self.labels :], columns[self.labels :], strict=True):
            if heading != "p" or not groups:  # a p-value stays beside its figure
                groups.append([])
            groups[-1].append(column)
        blocks = [labels.copy()]
        for i, group in enumerate(groups):
            if i and cell_len(GAP.join(cells[0] for cells in blocks[-1] + group)) > width:
                blocks.append(labels.copy())
            blocks[-1] += group
        lines = ([GAP.join(line).rstrip() for line in zip(*b, strict=True)] for b in blocks)
        return wrapped([self.title]) + "\n" + "\n\n".join(map("\n".join, lines))

    def markdown(self) -> str:
        header, *rows = self._lines(_markdown, str)
        rule = ["---"] * self.labels + ["---:"] * (len(header) - self.labels)
        return "".join(f"| {' | '.join(line)} |\n" for line in (header, rule, *rows))

    def latex(self) -> str:
        """A `tabular` that needs the booktabs package."""
        header, *rows = (" & ".join(line) + r" \\" for line in self._lines(_latex, _latex_number))
        columns = "l" * self.labels + "r" * (len(self.header) - self.labels)
        body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""])

    def html(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            named = (f'<th style="text-align: left">{cell}</th>' for cell in cells[: self.labels])
            rest = (f"<{tag}>{cell}</{tag}>" for cell in cells[self.labels :])
            return f"<tr>{''.join(named)}{''.join(rest)}</tr>\n"

        header, *rows = self._lines(as_html, _html_number)
        body = "".join(row(cells, "td") for cells in rows)
        return f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table>"

    def _lines(
        self, text: Callable[[str], str], number: Callable[[Number], str]
    ) -> Iterator[list[str]]:
        lines: list[Sequence[Cell]] = [self.header, *self.rows]
        for line in lines:
            yield [number(cell) if isinstance(cell, Number) else text(cell) for cell in line]


def wrapped(paragraphs: Sequence[str]) -> str:
    """Text in lines that fit the terminal."""
    width = shutil.get_terminal_size().columns
    return "\n".join(textwrap.fill(printable(p), width, break_on_hyphens=False) for p in paragraphs)


def as_html(text: str) -> str:
    return html.escape(printable(text))


def as_csv(records: Sequence[Mapping[str, Any]]) -> str:
    """A line for each record, and a column for each key that any of them has."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    lines: list[list[Any]] = [keys, *([record.get(key) for key in keys] for record in records)]
    return "".join(csv_row(map(_field, line)) + "\n" for line in lines)


def _field(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    return printable(value) if isinstance(value, str) else value


def _markdown(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", printable(text))


def _latex(text: str) -> str:
    no_dashes = re.compile("-(?=-)")  # two hyphens would be set as one dash
    return "-{}".join(part.translate(_LATEX_TEXT) for part in no_dashes.split(printable(text)))


def _latex_number(number: Number) -> str:
    text = re.sub(r",(?=\d)", "{,}", str(number).replace(" ±", "±")).translate(_LATEX_MATH)
    return "$" + re.sub(r"e\+0?(\d+)", r"{\\times}10^{\1}", text) + "$"


def _html_number(number: Number) -> str:
    interval = number.interval.replace(" ", "&nbsp;")
    return html.escape(number.value) + f"<br><small>{interval}</small>" * bool(interval)
