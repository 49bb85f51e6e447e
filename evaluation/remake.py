"""Run the sweeps behind docs/results.md, and rewrite its tables and plots and the README's table.

    python evaluation/remake.py --tv all_recent_puzzles.csv
    python evaluation/remake.py unseen pairs
    python evaluation/remake.py headline

The page says what it shows. Whatever stands between `<!-- SWEEP: PART PART ... -->` and
`<!-- end -->` is replaced. A part is a figure, which becomes a column of the table; `lost`, the
count of games lost; `new`, the first figure again on the secrets that are not in the training data;
or `plot:NAME`. The README's table is then copied from the page, as headline.py lays it out.
"""

import argparse
import re
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import headline
import numpy as np

import lmsolve
from lmsolve.files import replacing
from lmsolve.sweeps.plan.sweep import read_change
from lmsolve.sweeps.report import plots, stats, tables
from lmsolve.sweeps.report.figures import HEADINGS
from lmsolve.sweeps.report.markup import TextTable

HERE = Path(__file__).parent
REGION = re.compile(r"(<!-- ([\w-]+): (.*?) -->\n)(?s:.*?)(<!-- end -->)")


def region(name: str, parts: list[str], results: lmsolve.Results, docs: Path) -> str:
    blocks = []
    if figures := [part for part in parts if part in HEADINGS]:
        blocks += [table(results, figures, parts).markdown().rstrip(), *results.notes()]
    for key in (part.removeprefix("plot:") for part in parts if part.startswith("plot:")):
        path = Path("plots", f"{name}-{key}.svg")
        (docs / path).parent.mkdir(exist_ok=True)
        (docs / path).write_bytes(plots.saved(results.plot(key), "svg"))
        blocks.append(f"![{plots.available(results.rows)[key].title}]({path.as_posix()})")
    return "\n" + "\n\n".join(blocks) + "\n\n"


def table(results: lmsolve.Results, figures: list[str], parts: list[str]) -> TextTable:
    """The figures, and the first one's paired difference from the baseline."""
    shown, first = tables.table(results.rows, "figures", figures), figures[0]
    columns = {}
    if "new" in parts:
        columns[f"{HEADINGS[first]} on new secrets"] = on_new_secrets(results, first)
    if "lost" in parts:
        columns["lost"] = [f"{r.games * (1 - r.figures['wins'].value):,.0f}" for r in results.rows]
    if baselines := {row.baseline for row in results.rows if row.baseline}:
        baseline = baselines.pop() if len(baselines) == 1 else "its baseline"
        gaps = [tables.cell(first, row.differences.get(first), "+") for row in results.rows]
        columns[f"{HEADINGS[first]} against {baseline}"] = gaps
    rows = [[*row, *more] for row, *more in zip(shown.rows, *columns.values(), strict=True)]
    return replace(shown, header=[*shown.header, *columns], rows=rows)


def on_new_secrets(results: lmsolve.Results, figure: str) -> list[str]:
    """Each player's misses or wins on the secrets that no player's model has learnt."""
    games = list(results.games())
    learnt = {game["secret"] for game in games if game["in_training"]}
    key, estimate = {"misses": ("misses", stats.mean), "wins": ("won", stats.share)}[figure]
    values = defaultdict(list)
    for game in games:
        if game["secret"] not in learnt:
            values[game["player"]].append(float(game[key]))
    return [tables.cell(figure, estimate(np.array(values[row.player]))) for row in results.rows]


def rewritten(page: Path, name: str, results: lmsolve.Results) -> str:
    def fresh(found: re.Match[str]) -> str:
        if found[2] != name:
            return found[0]
        return found[1] + region(name, found[3].split(), results, page.parent) + found[4]

    return REGION.sub(fresh, page.read_text("utf-8"))


def write(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def sweep(name: str, args: argparse.Namespace) -> lmsolve.Results:
    if args.stored:
        return lmsolve.Results.load(args.out / name)
    changes = dict(map(read_change, args.set))
    if name.startswith("tv-"):
        changes["secrets.file"] = args.tv.absolute()
    return lmsolve.evaluate(
        HERE / f"{name}.toml",
        changes,
        out=args.out / name,
        workers=args.workers,
        progress=sys.stderr.isatty(),
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sweeps", nargs="*", help="run only these; by default, all on the page")
    parser.add_argument("--tv", type=Path, help="the file of aired puzzles, for the tv- sweeps")
    parser.add_argument("--page", type=Path, default=HERE.parent / "docs" / "results.md")
    parser.add_argument("--readme", type=Path, help="by default, the one above the page's folder")
    parser.add_argument("--out", type=Path, default=HERE / "results", help="where games are kept")
    parser.add_argument("--stored", action="store_true", help="play nothing: use what --out holds")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()

    listed = list(dict.fromkeys(m[2] for m in REGION.finditer(args.page.read_text("utf-8"))))
    if unknown := set(args.sweeps).difference(listed, ["headline"]):
        parser.error(f"the page has no {min(unknown)}; it has {', '.join(listed)}")
    for name in (name for name in args.sweeps or listed if name != "headline"):
        if name.startswith("tv-") and not (args.tv or args.stored):
            print(f"{name}: left as it is, since it needs --tv", file=sys.stderr)
            continue
        start = time.perf_counter()
        results = sweep(name, args)
        if any(row.failed for row in results.rows):
            sys.exit(f"{results}\n\n{name}: games failed, so the page keeps its figures")
        write(args.page, rewritten(args.page, name, results))
        print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
    readme = args.readme or args.page.absolute().parents[1] / "README.md"
    write(readme, headline.rewritten(readme.read_text("utf-8"), args.page.read_text("utf-8")))


if __name__ == "__main__":
    try:
        main()
    except (lmsolve.InputError, OSError) as error:
        sys.exit(str(error))
