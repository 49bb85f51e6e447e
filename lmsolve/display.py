"""Showing things to people, chiefly in notebooks. Text is escaped unless it is `Html`."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

MAX_ROWS = 60  # that a table shows


class Html(str):
    """Markup that is safe as it stands."""


def tag(name: str, *content: object, style: str = "") -> Html:
    inside = "".join(c if isinstance(c, Html) else escape(str(c)) for c in content)
    styled = f' style="{escape(style)}"' if style else ""
    return Html(f"<{name}{styled}>{inside}</{name}>")


def table(
    headings: Sequence[str],
    rows: Iterable[Sequence[object]],
    caption: object = "",
    total: int | None = None,
) -> Html:
    """The first `MAX_ROWS` rows, and a note of the rest; `total` counts them if `rows` cannot."""
    shown = list(islice(rows, MAX_ROWS + 1))
    body = [tag("tr", *(tag("td", "" if c is None else c) for c in r)) for r in shown[:MAX_ROWS]]
    more = f"… {total - len(body):,} more" if total and total > len(body) else ""
    more = more or ("…" if len(shown) > MAX_ROWS else "")
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    parts = [tag("p", caption)] if caption else []
    parts += [tag("table", head, tag("tbody", *body)), *([tag("p", more)] if more else [])]
    return tag("div", *parts)


def code(text: str) -> Html:
    """Text in a fixed width, spaced so that blanks can be counted."""
    return tag("code", text, style="letter-spacing: 0.2em; white-space: pre-wrap")


def percent(probability: float) -> str:
    """Only what is certain shows as 0% or 100%."""
    if not 0 < probability < 1:
        return f"{probability:.0%}"
    text = f"{probability:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)


def shorten(text: str, limit: int = 60) -> str:
    """For a `repr`."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


class ShownBelief:
    """How a belief shows itself. The `repr` works nothing out, as that can be slow."""

    board: Any
    letters: Callable[..., Any]
    answers: Callable[..., Any]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} about {shorten(self.board.pattern)!r}>"

    def _repr_html_(self) -> str:
        possible = getattr(self, "possible", True)  # if not, a fragment's answers are an error
        answers = [(percent(p), text) for text, p in (self.answers(5) if possible else ())]
        tables = [table(["chance", "answer"], answers)]
        if hasattr(self.board, "uncalled"):  # a fragment has no letters to call
            likeliest = sorted(self.letters(), key=lambda option: -option.hit)[:5]
            letters = [(c, percent(hit), f"{bits:.2f}") for c, hit, bits in likeliest]
            tables.insert(0, table(["letter", "hit", "bits"], letters))
        beside = tag("div", *tables, style="display: flex; gap: 2em")
        return tag("div", Html(self.board._repr_html_()), beside)
