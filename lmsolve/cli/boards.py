"""The commands that help with a board whose secret is unknown: guess and assist."""

import json
import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lmsolve.cli.options import (
    Category,
    Consonants,
    Hidden,
    Json,
    ModelName,
    Novelty,
    Rescore,
    Vowels,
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
    from lmsolve.board import Board
    from lmsolve.guessers.entropy import EntropyGuesser
    from lmsolve.lm.model import Model
    from lmsolve.priors.belief import Prior

Squares = Annotated[
    list[str] | None, Argument(metavar="BOARD", help='As in "_hee_ __ ___t_ne", or lengths: 5 2 7.')
]
Lives = Annotated[int | None, Option(help="The misses that would lose the game.")]
Partial = Annotated[
    bool, Option("--partial", help="A shown letter may be under a blank too, as in a toss-up.")
]
Blank = Annotated[str, Option(help="A symbol that marks a blank, besides _ and *.")]
Plan = Annotated[bool, Option("--plan", help="Look ahead, to win with the lives that are left.")]
Top = Annotated[
    int, Option("--top", "-k", min=1, max=1000, help="How many letters and answers to show.")
]

_SENTENCE = 4  # different letters; fewer, as in `the ___`, are usual in hangman
ENDS = "pick           letters for the bonus round\nquit           leave, as Ctrl-C and Ctrl-D do"

log = logging.getLogger("lmsolve")


@reads_corpus
def guess(
    squares: Squares = None,
    missed: Annotated[list[str] | None, Option(help="Letters called in vain.")] = None,
    rejected: Annotated[
        list[str] | None, Option("--not", metavar="ANSWER", help="An answer that was wrong.")
    ] = None,
    category: Category = None,
    lives: Lives = None,
    partial: Partial = False,
    hidden: Hidden = "",
    blank: Blank = "",
    bonus: Annotated[bool, Option("--bonus", help="Pick letters for the bonus round.")] = False,
    consonants: Consonants = 3,
    vowels: Vowels = 1,
    plan: Plan = False,
    objective: Annotated[str, Option(help="misses, or bits for information alone.")] = "misses",
    top: Top = 5,
    model: ModelName = None,
    words: Words = None,
    novelty: Novelty = None,
    rescore: Rescore = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Show the best letters and the likeliest answers for a board."""
    from lmsolve.board import Board
    from lmsolve.languages import language_of

    prior = chosen_prior(model, words, novelty, **reading)
    board = Board.parse(
        " ".join(squares or ()),
        "".join(missed or ()),
        blank=blank,
        alphabet=prior.alphabet,
        lives=lives,
        category=category,
        partial=partial,
        hidden=hidden,
        rejected=rejected or (),
    )
    if board.solved:
        raise InputError("the board has no blanks left; a blank is _ or *, or what --blank names")
    if board.lives == 0:
        raise InputError("there are no lives left, so the game is lost")
    if _is_sentence_with_gaps(board):
        log.warning(
            "a letter that shows counts as called, so no blank holds it; to fill a gap in a "
            "sentence, add --partial, or use lmsolve fill"
        )
    if bonus:
        board = board.given(language_of(prior.alphabet).given)
    guesser = _guesser(prior, rescore, plan, lives, objective)
    advice = _advice(guesser, board, top, (consonants, vowels) if bonus else None)
    print(json.dumps(advice) if as_json else "\n".join(_lines(advice, top, prior.alphabet)))


@reads_corpus
def assist(
    squares: Squares = None,
    category: Category = None,
    lives: Lives = None,
    partial: Partial = False,
    hidden: Hidden = "",
    blank: Blank = "",
    consonants: Consonants = 3,
    vowels: Vowels = 1,
    plan: Plan = False,
    top: Top = 5,
    model: ModelName = None,
    words: Words = None,
    novelty: Novelty = None,
    rescore: Rescore = None,
    **reading: Any,
) -> None:
    """Help with a game as it is played.

    Enter the board, then what each letter showed.
    """
    from lmsolve.games.notepad import HELP, Notepad

    guesser = _guesser(chosen_prior(model, words, novelty, **reading), rescore, plan, lives)
    pad = Notepad(
        guesser.alphabet, blank, category=category, lives=lives, partial=partial, hidden=hidden
    )
    print("Enter the board, then what each letter showed. help lists the entries.", file=sys.stderr)
    for line in _entries(" ".join(squares or ())):
        if line.lower() in ("help", "?"):
            print(HELP, ENDS, sep="\n", flush=True)
            continue
        try:
            if not (picking := line.lower() == "pick" and pad.board):
                pad.enter(line)
            view = _view(guesser, pad.board, top, (consonants, vowels) if picking else None)
            print("", *view, sep="\n", end="\n\n", flush=True)
        except InputError as error:
            log.error(error)


def _is_sentence_with_gaps(board: "Board") -> bool:
    """Whether whole words are blanked out of a text, which calling letters would hardly leave."""
    from lmsolve.text import BLANK, BOARD_TOKEN

    gaps = "".join(word for word in BOARD_TOKEN.findall(board.pattern) if BLANK in word)
    shown = set(filter(board.is_callable, board.pattern))
    return not board.partial and len(shown) >= _SENTENCE and shown.isdisjoint(gaps)


def _guesser(
    prior: "Prior | Model",
    rescore: str | None,
    plan: bool,
    lives: int | None,
    objective: str = "misses",
) -> "EntropyGuesser":
    import lmsolve

    if plan and lives is None:
        raise InputError("--plan needs --lives, to know how many misses it may spend")
    return (lmsolve.PlanningGuesser if plan else lmsolve.EntropyGuesser)(
        judged(prior, rescore), objective
    )


@printing_to_stderr()
def _advice(
    guesser: "EntropyGuesser", board: "Board", top: int, picks: tuple[int, int] | None
) -> dict[str, Any]:
    if not board.uncalled(guesser.alphabet):
        raise InputError("every letter has been called")
    if not (answers := guesser.answers(board, top)):
        log.warning(_why_no_answers(guesser.model, board))
    return {
        "board": asdict(board),
        "letters": [letter._asdict() for letter in guesser.letters(board)],
        "answers": [answer._asdict() for answer in answers],
    } | ({"picks": guesser.pick(board, *picks)} if picks else {})


def _why_no_answers(prior: "Prior | Model", board: "Board") -> str:
    import lmsolve

    if isinstance(prior, lmsolve.Rescored):
        if lmsolve.belief(prior.prior, board).answers(1):
            return "the scorer allows no answer, so no letter can hit"
        prior = prior.prior
    if isinstance(prior, lmsolve.Weighted):
        return "no listed phrase fits, so there are no answers and no letter can hit"
    return "no listed word fits, so there are no answers; letters go by spelling alone"


def _lines(advice: dict[str, Any], top: int, alphabet: str) -> Iterator[str]:
    from lmsolve.languages import is_vowel

    if "picks" in advice:
        yield f"pick  {' '.join(advice['picks'])}\n"
    yield "letter     hit  bits"
    for option in advice["letters"][:top]:
        mark = "  vowel" if is_vowel(option["letter"], alphabet) else ""
        yield f"{option['letter']:6}  {percent(option['hit']):>6}  {option['bits']:4.2f}{mark}"
    if advice["answers"]:
        yield ""
        yield from answer_lines(advice["answers"])


def _entries(first: str) -> Iterator[str]:
    """The lines that a person types, until they leave."""
    with suppress(ImportError):  # line editing, where the platform has it
        import readline  # noqa: F401
    if first:
        yield first
    while True:
        try:
            line = input("> " if sys.stdin.isatty() else "").strip()
        except UnicodeError:
            log.error("that line is not text in this terminal's encoding")
            continue
        except (EOFError, KeyboardInterrupt):
            print(file=sys.stderr)
            return
        if line.lower() in ("quit", "exit"):
            return
        if line:
            yield line


def _view(
    guesser: "EntropyGuesser", board: "Board | None", top: int, picks: tuple[int, int] | None
) -> Iterator[str]:
    """The board with its squares numbered, what else is known, and the advice."""
    from lmsolve.games.notepad import squares
    from lmsolve.text import printable

    if board is None:
        yield "Enter a board."
        return
    numbers = {place: str(number) for number, place in enumerate(squares(board), 1)}
    width = len(str(len(numbers))) + 1
    across = max((shutil.get_terminal_size().columns - 1) // width, 1)
    for start in range(0, len(board.pattern), across):
        row = range(start, min(start + across, len(board.pattern)))
        yield "".join(board.pattern[i].rjust(width) for i in row)
        yield "".join(numbers.get(i, "").rjust(width) for i in row)
    facts = {
        "category": board.category,
        "missed": " ".join(board.missed),
        "not": ", ".join(board.rejected),
        "lives": board.lives,
    }
    if known := [f"{name}: {fact}" for name, fact in facts.items() if fact not in (None, "")]:
        yield printable("   ".join(known))
    yield ""
    if board.solved or board.lives == 0:
        yield f"{'Solved' if board.solved else 'No lives left'}. Enter new and a board, or undo."
    else:
        yield from _lines(_advice(guesser, board, top, picks), top, guesser.alphabet)
