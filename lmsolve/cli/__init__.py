"""The `lmsolve` command: arguments in, a library call, text out.

Each command imports the library inside its function, so that `--help` answers at once.
"""

import atexit
import gc
import io
import logging
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from lmsolve import __version__
from lmsolve.cli import boards, evaluate, fragments, games, grids, models, results, scoring
from lmsolve.errors import InputError, interrupted

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lmsolve {__version__}")
        raise typer.Exit


@app.callback()
def _lmsolve(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Solve word games with probabilistic language models."""


app.command()(boards.guess)
app.command()(fragments.fill)
app.command()(games.play)
app.command()(boards.assist)
app.command()(games.hangman)
app.command()(models.train)
app.command()(scoring.score)
app.command()(models.info)
app.command()(models.categories)
app.add_typer(models.arpa, name="arpa")
app.command()(grids.search)
app.command()(grids.generate)
app.command()(evaluate.evaluate)
app.command()(results.results)
app.command()(evaluate.replay)


class _Notice(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from lmsolve.text import printable

        return f"lmsolve: {printable(record.getMessage())}"


def _flush() -> None:
    """Write what is buffered, so that a failure is ours to report and not Python's as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
        raise


def main() -> None:
    """Run a command. Notices and errors go to stderr, one line each."""
    gc.set_threshold(100_000)  # importing and reading make many objects, and hardly any garbage
    atexit.register(gc.freeze)  # or Python would take a tenth of a second to collect them all
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    log = logging.getLogger("lmsolve")
    handler = logging.StreamHandler()
    handler.setFormatter(_Notice())
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # Windows would redirect in a legacy code page. A terminal keeps its own encoding.
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    try:
        try:
            # On Windows, the board d*** would be expanded to the name of a file.
            app(prog_name="lmsolve", windows_expand_args=False)
        finally:
            _flush()
    except BrokenPipeError:  # the reader has seen enough
        pass
    except InputError as error:
        log.error(error)
    except OSError as error:
        log.error(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        )
    except MemoryError:
        log.error("out of memory")
    except SystemError as error:
        if not interrupted(error):
            raise
        sys.exit(130)  # as for any other Ctrl-C
    sys.exit(1)
