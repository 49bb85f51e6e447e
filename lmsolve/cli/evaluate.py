"""`lmsolve evaluate` runs a sweep, and `lmsolve replay` shows one of its games."""

import logging
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from lmsolve.cli.options import Force, option, printing_to_stderr, reads_corpus, warn_unused
from lmsolve.errors import InputError


@reads_corpus
def evaluate(
    sweep: Annotated[
        Path | None,
        typer.Argument(metavar="SWEEP.toml", help="A sweep file. Options override what it says."),
    ] = None,
    secrets: Annotated[
        str | None, option("FILE", "Words or phrases to play: a list or a table.")
    ] = None,
    train: Annotated[
        list[str] | None,
        option("FILE", "A corpus to train on. Repeat it to train on several at once."),
    ] = None,
    split: Annotated[
        str | None,
        option("HOW", "Train on half of the secrets (hash) or on them all (known)."),
    ] = None,
    guesser: Annotated[
        list[str] | None,
        option(
            "NAME",
            "A guesser, or yours as module:name. Repeat it; the first is the baseline. "
            "[default: dictionary, entropy]",
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        option(
            "NAME",
            "A model to play with or adapt: a file, english or a language. Repeat to compare.",
            "--model",
            "-m",
        ),
    ] = None,
    rescore: Annotated[
        str | None,
        option("NAME", "A neural model, or module:function, that reweighs answers."),
    ] = None,
    judge: Annotated[
        str | None,
        option("NAME", "A model that gives each move's regret; 'model' is the sweep's."),
    ] = None,
    game: Annotated[
        str | None,
        option("NAME", "hangman (the default), bonus, tossup or module:name."),
    ] = None,
    lives: Annotated[str | None, option("N", "A number, or unlimited. [default: 6]")] = None,
    games: Annotated[int | None, option("N", "Play only so many secrets.")] = None,
    change: Annotated[
        list[str] | None,
        option("KEY=VALUE", "Any setting, as in 'model.letter_order=[3,6]'.", "--set"),
    ] = None,
    out: Annotated[
        Path | None,
        option("FOLDER", "Where results go. [default: results/NAME beside the sweep]"),
    ] = None,
    workers: Annotated[int | None, option("N", "Processes to use. [default: one a core]")] = None,
    cluster: Annotated[str | None, option("ADDRESS", "A dask scheduler to use instead.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Play every game again, even if it is stored.")
    ] = False,
    force: Force = False,
    **reading: Any,
) -> None:
    """Compare guessers over many games, with confidence intervals.

    Run it again to resume. The exit status is 1 if a guesser failed in any game.
    """
    import lmsolve
    from lmsolve.sweeps.plan.sweep import read_change
    from lmsolve.sweeps.report.results import REPORT

    def located(name: str) -> str:
        """A sweep file's own paths count from its folder, and those of options from here."""
        is_path = os.path.exists(name) or (os.path.splitext(name)[1] and ":" not in name)
        return os.path.abspath(name) if sweep and is_path else name

    if split and not train:
        warn_unused(reading, "each secret counts once", "weight_column")
    options = {
        **_reading_settings(reading, secrets, train or []),
        "secrets.file": secrets and located(secrets),
        "model.train": [[Path(located(name)) for name in train]] if train else None,
        "model.base": list(map(located, model)) if model else None,
        "model.rescore": rescore and (located(rescore) if os.path.isdir(rescore) else rescore),
        "judge": judge and (judge if judge == "model" else located(judge)),
        "secrets.split": split,
        "secrets.games": games,
        "rules.game": game,
        "rules.lives": lives and read_change(f"lives={lives}")[1],
    }
    results = lmsolve.evaluate(
        sweep or {"guessers": {"dictionary": {}, "entropy": {}}},
        {key: value for key, value in options.items() if value is not None}
        | dict(map(read_change, change or [])),
        guessers=guesser,
        out=out,
        workers=workers,
        cluster=cluster,
        progress=sys.stderr.isatty(),
        force=force,
        fresh=fresh,
    )
    print(results.to_json() if as_json else results, flush=True)
    logging.getLogger("lmsolve").info("the report is %s", results.folder / REPORT)
    raise typer.Exit(any(row.failed for row in results.rows))


def _reading_settings(
    reading: dict[str, Any], secrets: str | None, train: list[str]
) -> dict[str, Any]:
    """The options for reading, as a sweep's keys. Columns go to whichever files have them."""
    from lmsolve import corpus

    columns = {key: reading[key] for key in ("column", "category_column") if reading[key]}

    def has_columns(name: str | None) -> bool:
        if name and os.path.isfile(name):  # a pipe can be read only once
            with suppress(InputError):
                how: Any = columns | {"encoding": reading["encoding"], "weight_column": "none"}
                return any(corpus.entries(name, **how))
        return False

    of_training = columns if columns and train and all(map(has_columns, train)) else {}
    of_secrets = columns if not of_training or has_columns(secrets) else {}
    of_training = of_training | {key: reading[key] for key in ("kind", "weight_column", "letters")}
    of_secrets = of_secrets | {key: reading[key] for key in ("encoding", "language")}
    tables = {"secrets": of_secrets, "model": of_training}
    return {f"{name}.{key}": value for name in tables for key, value in tables[name].items()}


def replay(
    folder: Annotated[Path, typer.Argument(help="The results of a sweep.")],
    secret: Annotated[str, typer.Argument(help="The word or phrase of the game.")],
    player: Annotated[
        str | None, option("NAME", "A row of the results, if there are several.")
    ] = None,
    seed: Annotated[int | None, option("N", "Which repeat. [default: the first]")] = None,
) -> None:
    """Show a sweep's game move by move, judged by the very model that played it."""
    import lmsolve

    with printing_to_stderr():
        review = lmsolve.Results.load(folder).replay(secret, player, seed=seed)
    print(review)
