"""The command that restores a text of which only a fragment is left: fill."""

import json
import logging
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from lmsolve.cli.options import (
    Category,
    Json,
    ModelName,
    Novelty,
    Rescore,
    Words,
    answer_lines,
    chosen_prior,
    judged,
    printing_to_stderr,
    reads_corpus,
)
from lmsolve.display import percent
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.lm.model import Model
    from lmsolve.priors.belief import Prior

Pattern = Annotated[
    list[str] | None,
    Argument(
        metavar="PATTERN",
        help='A regular expression in which _ is any letter, as in "a bl_+ in d[ie]sguise".',
    ),
]

log = logging.getLogger("lmsolve")


@reads_corpus
def fill(
    pattern: Pattern = None,
    file: Annotated[
        str | None,
        Option("--file", "-f", metavar="FILE", help="Patterns, one a line; - for standard input."),
    ] = None,
    joined: Annotated[
        bool, Option("--joined", help="The spaces are unknown, as in a hashtag.")
    ] = False,
    dropped: Annotated[
        str, Option(metavar="LETTERS", help="Letters that may be left out, such as aeiou.")
    ] = "",
    category: Category = None,
    squares: Annotated[
        bool, Option("--squares", help="Also show each square's letters and breaks.")
    ] = False,
    top: Annotated[
        int, Option("--top", "-k", min=1, max=1000, help="How many answers to show.")
    ] = 5,
    model: ModelName = None,
    words: Words = None,
    novelty: Novelty = None,
    rescore: Rescore = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Show the likeliest texts that fit a pattern."""
    if bool(pattern) == (file is not None):
        raise InputError("give a pattern, or a file of them with --file")
    lines = {} if file is None else _lines_of(file, reading["encoding"])
    prior = judged(chosen_prior(model, words, novelty, **reading), rescore)

    def filled(typed: str) -> dict[str, Any]:
        return _filled(prior, typed, " " * joined + dropped, category, top, squares)

    if pattern:
        if "." in pattern[0] and os.path.isfile(pattern[0]):
            log.info("%s is read as a pattern; --file reads the patterns in a file", pattern[0])
        result = filled(" ".join(pattern))
        print(json.dumps(result) if as_json else "\n".join(_shown(result)))
        return

    from tqdm import tqdm

    from lmsolve.text import printable

    results = []
    for number, line in tqdm(lines.items(), unit=" patterns", leave=False, disable=None):
        try:
            result = {"line": number} | filled(line)
        except InputError as error:  # the other lines are still worth their answers
            result = {"line": number, "pattern": line, "error": str(error)}
        results.append(result)
        with tqdm.external_write_mode():
            if "error" in result:
                log.error("%s, line %d: %s", file, number, result["error"])
            elif not as_json:
                print(printable(line), *_shown(result), "", sep="\n", flush=True)
    if as_json:
        print(json.dumps(results))
    if any("error" in result for result in results):
        raise Exit(1)


def _lines_of(file: str, encoding: str | None) -> dict[int, str]:
    from lmsolve.files import read_text

    numbered = enumerate(read_text(file, encoding).split("\n"), 1)
    if lines := {number: line.strip() for number, line in numbered if line.strip()}:
        return lines
    raise InputError(f"{file} holds no pattern")


@printing_to_stderr()
def _filled(
    prior: "Prior | Model", typed: str, dropped: str, category: str | None, top: int, squares: bool
) -> dict[str, Any]:
    import lmsolve

    _check_wildcards(pattern := " ".join(typed.split()))
    belief: Any = lmsolve.belief(prior, lmsolve.Fragment(pattern, category, dropped=dropped))
    answers = [answer._asdict() for answer in belief.answers(top)]
    result = {"pattern": pattern, "evidence": belief.evidence, "answers": answers}
    return result | ({"squares": belief.squares(), "breaks": belief.breaks()} if squares else {})


def _check_wildcards(pattern: str) -> None:
    """A shell's `mot*` and `c?t` are regular expressions too, and mean something else."""
    import regex

    plain = regex.sub(r"\\.|\[[^\]]*\]", ".", pattern)
    if slip := regex.search(r"[\p{L}\p{M}][*?]|[ ']\*| \?(?= )", plain):
        before, mark = slip[0][0], slip[0][1]
        meant = "any run of letters, write _*" if mark == "*" else "any one letter, write _"
        means = "may repeat" if mark == "*" else "is optional"
        if mark == "?" and slip.end() == len(plain):
            meant += ". A question mark can be left out"
        raise InputError(
            f"in a pattern, {slip[0]!r} means that {before!r} {means}. If you mean that, write "
            f"({before}){mark}. For {meant}"
        )


def _shown(result: dict[str, Any]) -> Iterator[str]:
    yield from answer_lines(result["answers"])
    if "squares" in result:
        yield "\nsquare   break  letters"
        for i, (held, parted) in enumerate(
            zip(result["squares"], result["breaks"], strict=True), 1
        ):
            likely = [(symbol, p) for symbol, p in held.items() if p >= 0.001][:5]
            letters = "  ".join(f"{symbol.strip() or 'space'} {percent(p)}" for symbol, p in likely)
            yield f"{i:6}  {percent(round(parted, 12)):>6}  {letters}"
