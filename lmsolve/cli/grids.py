"""`lmsolve search` and `lmsolve generate`: word-search grids."""

import json
import os
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lmsolve.cli.options import Encoding, Force, option
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.files import Kind
    from lmsolve.lm.model import Model


class Preset(StrEnum):
    cs190m = "cs190m"
    co1401 = "co1401"


Paths = Annotated[
    str,
    typer.Option(
        metavar="NAMES",
        help="Comma-parted: compass directions (E,S,SE), forward, all, bent, snake4, snake8.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with cells counted from 0.")]
Svg = Annotated[str | None, option("FILE", "Also draw the grid, with each word ringed.")]
Language = Annotated[str | None, option("CODE", "Whose letters and capitals to use, such as es.")]
Column = Annotated[str | None, option("NAME|N", "The column of words, if --words is a table.")]
_WRAP = "Words may run off one edge and on at the other."


def _model(help: str) -> Any:
    return option("MODEL", f"A file, english, or a code such as es: {help}", "--model", "-m")


def search(
    puzzle: Annotated[
        str, typer.Argument(metavar="FILE", help="A grid, and perhaps its words; - is stdin.")
    ] = "-",
    words: Annotated[str | None, option("FILE", "The words, if in a file of their own.")] = None,
    column: Column = None,
    paths: Paths = "all",
    wrap: Annotated[
        bool | None, typer.Option(help=f"{_WRAP} [default: as the file says]", show_default=False)
    ] = None,
    message: Annotated[
        bool, typer.Option("--message", help="Read the left-over letters as a message.")
    ] = False,
    model: Annotated[str | None, _model("for a message, or a grid with no list.")] = None,
    language: Language = None,
    shortest: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="With no list, a word's least length. [default: 3]"),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Matches listed a word. [default: 20; JSON: 10000]"),
    ] = None,
    as_json: Json = False,
    svg: Svg = None,
    force: Force = False,
    preset: Annotated[Preset | None, typer.Option(help="Follow a course's format.")] = None,
    filtered: Annotated[str | None, option("FILE", "For co1401's filtered grid.")] = None,
    encoding: Encoding = None,
) -> None:
    """Solve a word search, with or without a list of its words."""
    from lmsolve import files
    from lmsolve.grids import grid, pages, presets, reading, report, solving

    if filtered and preset != Preset.co1401:
        raise InputError("--filtered goes with --preset co1401")
    others = (column, wrap, message, model, language, shortest, limit, as_json, svg)
    if preset and (paths != "all" or any(others)):
        raise InputError("a preset fixes the paths and the output, so leave out the other options")
    if column and not words:
        raise InputError("--column goes with --words")
    _protect([(svg, files.SVG), (filtered, None)], [puzzle, words, model], force)
    if puzzle == "-" and sys.stdin.isatty():
        print("Paste the puzzle, then press Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    if preset:
        presets.run(preset, puzzle, words, filtered, encoding, force, sys.stdout)
        return
    loaded = _load(model)
    read = reading.read_puzzle(
        puzzle,
        words,
        paths=paths,
        wrap=wrap,
        language=language or grid.language_of(loaded),
        encoding=encoding,
        column=column,
    )
    solution = solving.solve(read, paths, loaded, message, shortest)
    if as_json:
        print(json.dumps(report.as_json(solution, limit or 10_000)))
    else:
        typer.echo("\n".join(report.as_text(solution, limit or 20, colour=sys.stdout.isatty())))
    if svg:
        _save(svg, pages.svg(solution.matches, solution.title))


def generate(
    hidden: Annotated[
        list[str] | None, typer.Argument(metavar="WORD", help="The words to hide.")
    ] = None,
    words: Annotated[str | None, option("FILE", "A file of words to hide; - is stdin.")] = None,
    column: Column = None,
    size: Annotated[str | None, option("ROWSxCOLUMNS", "Or one number. [default: to fit]")] = None,
    paths: Paths = "all",
    wrap: Annotated[bool, typer.Option("--wrap", help=_WRAP)] = False,
    filler: Annotated[
        str | None, option("NAME", "The other letters: uniform (default), english, words, model.")
    ] = None,
    model: Annotated[str | None, _model("for the filler's letters and their frequencies.")] = None,
    language: Language = None,
    message: Annotated[str, option("TEXT", "Spelled by the first cells that no word uses.")] = "",
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed, the same puzzle.")] = 0,
    title: Annotated[str, option("TEXT", "Shown above the puzzle.")] = "",
    html: Annotated[
        str | None, option("FILE", "Also write pages to print: the puzzle, then its key.")
    ] = None,
    note: Annotated[
        str | None, option("TEXT", "Under the title of --html. [default: the ways words run]")
    ] = None,
    key: Annotated[str | None, option("FILE", "Write the key here, not below the puzzle.")] = None,
    as_json: Json = False,
    svg: Svg = None,
    force: Force = False,
    encoding: Encoding = None,
) -> None:
    """Make a word search that holds each word once, and its key."""
    from lmsolve import files
    from lmsolve.grids import generating, pages, reading, report

    if (column and not words) or (note is not None and not html):
        raise InputError("--column goes with --words, and --note with --html")
    _protect([(key, report.KEY), (svg, files.SVG), (html, pages.HANDOUT)], [words, model], force)
    listed = [word.strip() for typed in hidden or () for word in typed.split(",") if word.strip()]
    listed += reading.read_words(words, encoding, column) if words else []
    matches = generating.generate(
        listed,
        reading.parse_size(size) if size else None,
        paths=paths,
        wrap=wrap,
        filler=filler,
        message=message,
        language=language,
        model=_load(model),
        seed=seed,
    )
    answers = "\n".join(report.key_text(matches))
    if as_json:
        print(json.dumps(report.puzzle_json(matches, title)))
    else:
        print(*report.puzzle_text(matches, title), *([] if key else ["", answers]), sep="\n")
    if key:
        _save(key, answers + "\n")
    if svg:
        _save(svg, pages.svg(matches, title))
    if html:
        _save(html, pages.handout(matches, title, note))


def _load(name: str | None) -> "Model | None":
    """Models take long to import, and a search with a list needs none."""
    import lmsolve

    return lmsolve.load(name) if name else None


def _protect(
    outputs: list[tuple[str | None, "Kind | None"]], inputs: list[str | None], force: bool
) -> None:
    from lmsolve import files

    named = [(path, kind) for path, kind in outputs if path]
    if len({os.path.realpath(path) for path, _ in named}) < len(named):
        raise InputError("two outputs name the same file")
    for path, kind in named:
        files.protect(path, *inputs, kind=kind, force=force)


def _save(path: str, text: str) -> None:
    from lmsolve import files

    with files.replacing(path) as file:
        file.write(text.encode())
