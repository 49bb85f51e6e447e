"""Results as one HTML page that needs no other file, no script and no network."""

import json
import logging
from html import escape

from lmsolve.errors import InputError
from lmsolve.sweeps import tables
from lmsolve.sweeps.figures import FIGURES
from lmsolve.sweeps.plots import plots
from lmsolve.sweeps.results import Results
from lmsolve.text import printable

HARDEST = 25

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white;
       max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }
h3 { font-size: 1rem; margin: 1.5rem 0 .4rem }
div, pre { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: right }
td { white-space: nowrap }
th { border-bottom: 1px solid #888; vertical-align: bottom }
th:first-child, td:first-child { text-align: left }
tbody tr:nth-child(even) { background: #f4f4f4 }
svg { max-width: 100%; height: auto }
summary { cursor: pointer; margin: .5rem 0 }
.failed { color: #a01515 }
"""

log = logging.getLogger("lmsolve")


def page(results: Results) -> str:
    rows, names = results.rows, tables.telling(results.rows)
    parts = [_tag("h1", results.title), *(_tag("p", line) for line in tables.overlap(results))]
    for row in (row for row in rows if row.failed):
        summary, *cases = tables.failures(row)
        items = "".join(_tag("li", case) for case in cases)
        parts.append(f'<div class="failed">{_tag("p", summary)}<ul>{items}</ul></div>')
    parts += map(_table, [tables.figures(rows, names), *tables.differences(rows, names)])
    parts += ["<h2>Plots</h2>", *_plots(results), "<h2>Breakdowns</h2>", *_breakdowns(results)]
    parts += [_table(tables.hardest(row, HARDEST)) for row in rows if row.difficulty]
    parts += ["<h2>How this was made</h2>", _provenance(results)]
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{_tag('title', results.title)}\n<style>{_STYLE}</style>\n"
        + "\n".join(parts)
        + "\n</html>\n"
    )


def _plots(results: Results) -> list[str]:
    try:
        drawn = plots(results).values()
    except InputError as error:
        log.warning("the report has no plots, as %s", error)
        return [_tag("p", f"No plots, as {error}")]
    return [_tag("h3", plot.title) + plot.svg[plot.svg.index("<svg") :] for plot in drawn]


def _breakdowns(results: Results) -> list[str]:
    """The two main figures lie open, and the others are a click away."""
    rows, parts = results.rows, []
    main = tables.headline(rows)
    rest = [f for f in tables.telling(rows) if f in FIGURES and f not in main]
    for by in dict.fromkeys(by for row in rows for by in row.breakdowns):
        parts += [_table(tables.breakdown(rows, by, figure)) for figure in main]
        more = "".join(_table(tables.breakdown(rows, by, figure)) for figure in rest)
        parts.append(f"<details>{_tag('summary', f'Other figures by {by}')}{more}</details>")
    return parts


def _provenance(results: Results) -> str:
    facts = {key: getattr(results, key) for key in ("version", "code", "seed", "inputs", "sweep")}
    facts["models"] = {row.player: row.model for row in results.rows}
    text = json.dumps(facts, indent=2, ensure_ascii=False, default=str)
    return "<pre>" + "\n".join(escape(printable(line)) for line in text.split("\n")) + "</pre>"


def _table(table: tables.Table) -> str:
    head = "".join(_tag("th", text) for text in table.header)
    body = "\n".join(f"<tr>{''.join(_tag('td', text) for text in row)}</tr>" for row in table.rows)
    return (
        f"{_tag('h3', table.title)}<div><table><thead><tr>{head}</tr></thead>\n"
        f"<tbody>{body}</tbody></table></div>"
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(printable(text))}</{name}>"
