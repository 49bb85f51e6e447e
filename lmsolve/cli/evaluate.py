"""`lmsolve evaluate`: run a sweep."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from lmsolve.cli.options import ENGLISH, printing_to_stderr


def _option(*names: str, metavar: str, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def evaluate(
    sweep: Annotated[
        Path | None,
        typer.Argument(metavar="SWEEP.toml", help="A sweep file. Options override what it says."),
    ] = None,
    secrets: Annotated[
        str | None, _option(metavar="FILE", help="Words or phrases to play: a list or a table.")
    ] = None,
    train: Annotated[str | None, _option(metavar="FILE", help="A corpus to train on.")] = None,
    split: Annotated[
        str | None,
        _option(metavar="HOW", help="Train on half of the secrets (hash) or on them all (known)."),
    ] = None,
    guesser: Annotated[
        list[str] | None,
        _option(
            metavar="NAME",
            help="A guesser, or yours as module:name. Repeat it; the first is the baseline. "
            "[default: dictionary, entropy]",
        ),
    ] = None,
    model: Annotated[
        str | None, _option(metavar="FILE", help=f"A model to play with or adapt, or '{ENGLISH}'.")
    ] = None,
    game: Annotated[
        str | None, _option(metavar="NAME", help="hangman (the default), bonus or tossup.")
    ] = None,
    lives: Annotated[
        str | None, _option(metavar="N", help="A number, or unlimited. [default: 6]")
    ] = None,
    games: Annotated[int | None, _option(metavar="N", help="Play only so many secrets.")] = None,
    change: Annotated[
        list[str] | None,
        _option(
            "--set", metavar="KEY=VALUE", help="Any setting, as in 'model.letter_order=[3,6]'."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        _option(
            metavar="FOLDER", help="Where results go. [default: results/NAME beside the sweep]"
        ),
    ] = None,
    workers: Annotated[
        int | None, _option(metavar="N", help="Processes to use. [default: one a core]")
    ] = None,
    cluster: Annotated[
        str | None, _option(metavar="ADDRESS", help="A dask scheduler to use instead.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Compare guessers over many games, with confidence intervals.

    Run it again to resume. The exit status is 1 if a guesser failed in any game.
    """
    import lmsolve
    from lmsolve.sweeps.plan import read_change
    from lmsolve.sweeps.results import REPORT

    paths = {"secrets.file": secrets, "secrets.train": train, "model.base": model}
    for key, path in paths.items():  # a sweep file's own paths count from its folder
        if sweep and path and path != ENGLISH and not path.startswith("nltk:"):
            paths[key] = os.path.abspath(path)
    options = {
        **paths,
        "secrets.split": split,
        "secrets.games": games,
        "rules.game": game,
        "rules.lives": lives and read_change(f"lives={lives}")[1],
    }
    with printing_to_stderr():
        results = lmsolve.evaluate(
            sweep or {"guessers": {"dictionary": {}, "entropy": {}}},
            {key: value for key, value in options.items() if value is not None}
            | dict(map(read_change, change or [])),
            guessers=guesser,
            out=out,
            workers=workers,
            cluster=cluster,
            progress=sys.stderr.isatty(),
        )
    print(results.to_json() if as_json else results, flush=True)
    logging.getLogger("lmsolve").info("the report is %s", results.folder / REPORT)
    raise typer.Exit(any(row.failed for row in results.rows))
