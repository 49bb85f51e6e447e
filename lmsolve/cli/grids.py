"""`lmsolve search` and `lmsolve generate`: word-search grids."""

import json
import os
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from lmsolve.cli.options import Encoding
from lmsolve.errors import InputError


class Preset(StrEnum):
    cs190m = "cs190m"
    co1401 = "co1401"


def _file(*names: str, help: str) -> Any:
    return typer.Option(*names, metavar="FILE", help=help, show_default=False)


Paths = Annotated[
    str,
    typer.Option(
        metavar="NAMES",
        help="Comma-parted: compass directions (E,S,SE), forward, all, bent, snake4, snake8.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with cells counted from 0.")]
Svg = Annotated[str | None, _file(help="Also draw the grid, with each word ringed.")]


def search(
    puzzle: Annotated[
        str, typer.Argument(metavar="FILE", help="A grid, and perhaps its words; - is stdin.")
    ] = "-",
    words: Annotated[str | None, _file(help="The words, if they have a file of their own.")] = None,
    paths: Paths = "all",
    message: Annotated[
        bool, typer.Option("--message", help="Read the left-over letters as a message.")
    ] = False,
    model: Annotated[
        str | None, _file(help="The model for a message or a grid with no list. [default: English]")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Matches listed a word. [default: 20; JSON: 10000]"),
    ] = None,
    as_json: Json = False,
    svg: Svg = None,
    preset: Annotated[Preset | None, typer.Option(help="Follow a course's format.")] = None,
    filtered: Annotated[str | None, _file(help="Where co1401 writes its filtered grid.")] = None,
    encoding: Encoding = None,
) -> None:
    """Solve a word search, with or without a list of its words."""
    from lmsolve import files
    from lmsolve.grids import drawing, presets, reading, report, solving

    if filtered and preset != Preset.co1401:
        raise InputError("--filtered goes with --preset co1401")
    if preset and (paths != "all" or message or model or limit or as_json or svg):
        raise InputError("a preset fixes the paths and the output, so leave out the other options")
    for output in filter(None, (svg, filtered)):
        files.protect(output, puzzle, words, model)
    if puzzle == "-" and sys.stdin.isatty():
        print("Paste the puzzle, then press Ctrl-D (on Windows, Ctrl-Z).", file=sys.stderr)
    if preset:
        presets.run(preset, puzzle, words, filtered, encoding, sys.stdout)
        return
    read = reading.read_puzzle(puzzle, words, paths=paths, encoding=encoding)
    solution = solving.solve(read, paths, model, message)
    if as_json:
        print(json.dumps(report.as_json(solution, limit or 10_000)))
    else:
        typer.echo("\n".join(report.as_text(solution, limit or 20, colour=sys.stdout.isatty())))
    if svg:
        _save(svg, drawing.svg(solution.matches, solution.title))


def generate(
    hidden: Annotated[
        list[str] | None, typer.Argument(metavar="WORD", help="The words to hide.")
    ] = None,
    words: Annotated[str | None, _file(help="A file of words to hide; - is stdin.")] = None,
    size: Annotated[
        str | None, typer.Option(metavar="ROWSxCOLUMNS", help="Or one number. [default: to fit]")
    ] = None,
    paths: Paths = "all",
    filler: Annotated[
        str, typer.Option(metavar="NAME", help="The other letters: uniform, english or words.")
    ] = "uniform",
    message: Annotated[
        str, typer.Option(metavar="TEXT", help="Spelled by the first cells that no word uses.")
    ] = "",
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed, the same puzzle.")] = 0,
    key: Annotated[str | None, _file(help="Write the key here, and not below the puzzle.")] = None,
    as_json: Json = False,
    svg: Svg = None,
    encoding: Encoding = None,
) -> None:
    """Make a word search that holds each word once, and its key."""
    from lmsolve import files
    from lmsolve.grids import drawing, generating, reading, report, solving

    if key and svg and os.path.realpath(key) == os.path.realpath(svg):
        raise InputError("--key and --svg name the same file")
    for output in filter(None, (svg, key)):
        files.protect(output, words)
    listed = [word.strip() for typed in hidden or () for word in typed.split(",") if word.strip()]
    listed += reading.read_words(words, encoding) if words else []
    shape = reading.parse_size(size) if size else None
    matches = generating.generate(
        listed, shape, paths=paths, filler=filler, message=message, seed=seed
    )
    answers = "\n".join(report.key_text(matches))
    if as_json:
        solved = report.as_json(solving.Solution(matches), limit=1)
        print(json.dumps({"grid": list(matches.grid), "words": matches.words, **solved}))
    else:
        print("\n".join(report.puzzle_text(matches)), *([] if key else ["", answers]), sep="\n")
    if key:
        _save(key, answers + "\n")
    if svg:
        _save(svg, drawing.svg(matches))


def _save(path: str, text: str) -> None:
    from lmsolve import files

    with files.replacing(path) as file:
        file.write(text.encode())
