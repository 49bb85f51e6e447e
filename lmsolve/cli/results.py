"""`lmsolve results`: take a finished sweep's tables and plots away."""

import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lmsolve.cli.options import Force

Form = StrEnum("Form", ["csv", "markdown", "latex"])
PlotForm = StrEnum("PlotForm", ["svg", "pdf", "png"])


def results(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where a sweep left its results.")],
    form: Annotated[Form | None, Option("--format", help="Write one table in this form.")] = None,
    table: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="figures, differences, length, category or unlisted; as CSV, games too.",
        ),
    ] = None,
    figures: Annotated[
        list[str] | None,
        Option("--figure", metavar="NAME", help="A figure to show, such as wins. Repeat it."),
    ] = None,
    players: Annotated[
        list[str] | None, Option("--player", metavar="NAME", help="A player to show. Repeat it.")
    ] = None,
    plots: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save every plot in this folder.")
    ] = None,
    plot_form: Annotated[
        PlotForm, Option("--plot-format", help="The plots' kind of file.")
    ] = PlotForm.pdf,
    force: Force = False,
) -> None:
    """Print a finished sweep's figures as text, CSV, Markdown or LaTeX, and save its plots."""
    from lmsolve.sweeps.report import page
    from lmsolve.sweeps.report.results import Results

    found = Results.load(folder)
    text = f"{found}\n"
    if form or table or figures or players:
        export = getattr(found, f"to_{form or Form.markdown}")
        text = export(table=table or "figures", figures=figures, players=players)
    if plots:
        pictures = page.drawn(found, plot_form, figures, players)
        for path in page.save(pictures, plots, plot_form, force):
            logging.getLogger("lmsolve").info("saved %s", path)
    print(text, end="")
