"""Run the sweeps behind docs/results.md, and rewrite that page's tables and plots.

    python evaluation/remake.py --tv all_recent_puzzles.csv
    python evaluation/remake.py unseen pairs

The page says what it shows. Whatever stands between `<!-- SWEEP: PART PART ... -->` and
`<!-- end -->` is replaced. A part is a figure, which becomes a column of the table; `lost`, the
count of games lost; or `plot:NAME`.
"""

import argparse
import re
import sys
import time
from pathlib import Path

import lmsolve
from lmsolve.files import replacing
from lmsolve.sweeps import tables
from lmsolve.sweeps.plan import read_change
from lmsolve.sweeps.plots import plots

HERE = Path(__file__).parent
REGION = re.compile(r"(<!-- ([\w-]+): (.*?) -->\n)(?s:.*?)(<!-- end -->)")


def region(name: str, parts: list[str], results: lmsolve.Results, docs: Path) -> str:
    blocks = []
    if figures := [part for part in parts if part in tables.HEADINGS]:
        blocks += [markdown(table(results, figures, "lost" in parts)), *tables.overlap(results)]
    for key in (part.removeprefix("plot:") for part in parts if part.startswith("plot:")):
        plot, path = plots(results)[key], Path("plots", f"{name}-{key}.svg")
        (docs / path).parent.mkdir(exist_ok=True)
        (docs / path).write_text(plot.svg, encoding="utf-8")
        blocks.append(f"![{plot.title}]({path.as_posix()})")
    return "\n" + "\n\n".join(blocks) + "\n\n"


def table(results: lmsolve.Results, figures: list[str], lost: bool) -> tables.Table:
    """The figures, and the first one's paired difference from the baseline."""
    shown = tables.figures(results.rows, figures)
    columns = {}
    if lost:
        columns["lost"] = [f"{r.games * (1 - r.figures['wins'].value):,.0f}" for r in results.rows]
    if baseline := next((row.baseline for row in results.rows if row.baseline), None):
        gaps = [tables.cell(figures[0], r.differences.get(figures[0]), "+") for r in results.rows]
        columns[f"{tables.HEADINGS[figures[0]]} against {baseline}"] = gaps
    rows = [[*row, *more] for row, *more in zip(shown.rows, *columns.values(), strict=True)]
    return tables.Table(shown.title, [*shown.header, *columns], rows)


def markdown(shown: tables.Table) -> str:
    rule = ["---", *["---:"] * (len(shown.header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (shown.header, rule, *shown.rows))


def rewrite(page: Path, name: str, results: lmsolve.Results) -> None:
    def fresh(found: re.Match[str]) -> str:
        if found[2] != name:
            return found[0]
        return found[1] + region(name, found[3].split(), results, page.parent) + found[4]

    text = REGION.sub(fresh, page.read_text(encoding="utf-8"))
    with replacing(page) as file:
        file.write(text.encode())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sweeps", nargs="*", help="run only these; by default, all on the page")
    parser.add_argument("--tv", type=Path, help="the file of aired puzzles, for the tv- sweeps")
    parser.add_argument("--page", type=Path, default=HERE.parent / "docs" / "results.md")
    parser.add_argument("--out", type=Path, default=HERE / "results", help="where games are kept")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    listed = list(dict.fromkeys(m[2] for m in REGION.finditer(args.page.read_text("utf-8"))))
    if unknown := set(args.sweeps).difference(listed):
        parser.error(f"the page has no {min(unknown)}; it has {', '.join(listed)}")
    for name in args.sweeps or listed:
        changes = dict(map(read_change, args.set))
        if name.startswith("tv-"):
            if not args.tv:
                print(f"{name}: left as it is, since it needs --tv", file=sys.stderr)
                continue
            changes["secrets.file"] = args.tv.absolute()
        start = time.perf_counter()
        results = lmsolve.evaluate(
            HERE / f"{name}.toml",
            changes,
            out=args.out / name,
            workers=args.workers,
            progress=sys.stderr.isatty(),
        )
        if any(row.failed for row in results.rows):
            sys.exit(f"{results}\n\n{name}: games failed, so the page keeps its figures")
        rewrite(args.page, name, results)
        print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    try:
        main()
    except (lmsolve.InputError, OSError) as error:
        sys.exit(str(error))
