"""The commands that play a game whose secret is given: play and hangman."""

import json
import logging
import os
import random
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lmsolve.cli.boards import percent
from lmsolve.cli.options import (
    ENGLISH,
    Category,
    Consonants,
    Encoding,
    Hidden,
    Json,
    ModelName,
    Novelty,
    Vowels,
    Words,
    chosen_model,
    printing_to_stderr,
)
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.board import Guesser
    from lmsolve.games import Move, Record

LIVES = 6
DICTIONARY_WEIGHT = 0.25  # beside the English model, in the course's wheel strategy

log = logging.getLogger("lmsolve")


class Strategy(StrEnum):
    random = "random"
    dict = "dict"
    twoword = "twoword"
    wheel = "wheel"


def play(
    secret: Annotated[list[str], Argument(help="A word or phrase. The guesser never sees it.")],
    guesser: Annotated[
        str,
        Option(
            "--guesser",
            "-g",
            help="entropy, planning, dictionary, classroom, window, frequency, random, "
            "or your own as module:name.",
        ),
    ] = "entropy",
    lives: Annotated[
        int | None, Option(help=f"The misses that lose; {LIVES} unless given.")
    ] = None,
    category: Category = None,
    hidden: Hidden = "",
    confidence: Annotated[
        float | None, Option(help="Give the whole answer once it is this likely.")
    ] = None,
    evil: Annotated[bool, Option("--evil", help="The setter keeps changing its word.")] = False,
    bonus: Annotated[bool, Option("--bonus", help="Play the bonus round.")] = False,
    consonants: Consonants = 3,
    vowels: Vowels = 1,
    toss_up: Annotated[bool, Option("--toss-up", help="Squares turn one at a time.")] = False,
    replay: Annotated[
        str | None, Option(metavar="LETTERS", help="Check a game that made these guesses.")
    ] = None,
    objective: Annotated[str | None, Option(help="misses, or bits for information alone.")] = None,
    width: Annotated[int | None, Option(help="Letters that the planner tries at a board.")] = None,
    seed: Annotated[int, Option(help="For the random guesser and for toss-ups.")] = 0,
    model: ModelName = ENGLISH,
    words: Words = None,
    novelty: Novelty = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Play a game, and show what the guesser believed at each move."""
    from lmsolve import games
    from lmsolve.guessers import registry

    if evil + bonus + toss_up + (replay is not None) > 1:
        raise InputError("choose one of --evil, --bonus, --toss-up and --replay")
    if (bonus or toss_up) and (lives is not None or hidden):
        raise InputError("--bonus and --toss-up give one answer, and take no --lives or --hidden")
    text, lives = " ".join(secret), LIVES if lives is None else lives
    if replay is not None:
        return _show(games.replay(text, replay, lives, hidden=hidden), None, as_json)

    sys.path.append(os.getcwd())  # where a guesser of one's own is likeliest to be
    with printing_to_stderr():
        takes = registry.parameters(guesser)
        if toss_up and confidence is None and "confidence" in takes:
            confidence = games.TOSS_UP_CONFIDENCE
        given = {"confidence": confidence, "objective": objective, "width": width}
        options: dict[str, Any] = {
            name: value for name, value in given.items() if value is not None
        }
        known = chosen_model(model, words, novelty, encoding)
        player = registry.make(guesser, known, seed=seed, **options)
        if bonus:
            record = games.bonus_round(
                text, player, category=category, consonants=consonants, vowels=vowels
            )
        elif toss_up:
            record = games.toss_up(text, player, category=category, seed=seed)
        else:
            swaps = known.vocabulary if evil else None
            record = games.play(text, player, lives, category=category, hidden=hidden, evil=swaps)
    _show(record, player, as_json)


def hangman(
    strategy: Annotated[Strategy, Argument(metavar="STRATEGY")],
    dictionary: Annotated[str, Argument(help="A word list.")],
    max_incorrect: Annotated[int, Argument(help="The misses that lose the game.")],
    words: Annotated[str, Argument(help="The secret, in quotes if it has several words.")],
    trace_file: Annotated[Path | None, Argument(help="Gains one line a game.")] = None,
    seed: Annotated[int | None, Option(help="Repeats a game of the random strategy.")] = None,
    encoding: Encoding = None,
) -> None:
    """Play hangman with the arguments and output of RMIT's COSC 1285."""
    import lmsolve
    from lmsolve import corpus, files, text
    from lmsolve.games import course
    from lmsolve.guessers import registry

    if trace_file:
        files.protect(trace_file, *corpus.paths(dictionary))
    listed = corpus.read(dictionary, encoding=encoding)
    if strategy == Strategy.wheel:
        model = lmsolve.train(listed, base=lmsolve.load(), weight=DICTIONARY_WEIGHT)
        guesser = registry.make("entropy", model)
    else:
        name = "random" if strategy == Strategy.random else "dictionary"
        seed = random.getrandbits(64) if seed is None else seed
        guesser = registry.make(name, words=listed.words, seed=seed)
    apostrophes = any(text.APOSTROPHE in word for word in (*listed.words, text.normalise(words)))
    record = lmsolve.play(words, guesser, max_incorrect, hidden=text.APOSTROPHE * apostrophes)
    absent = sorted(set(text.words(record.secret)).difference(listed.words, [text.NUMBER]))
    if absent and strategy != Strategy.wheel:
        log.warning("%s lacks %s; playing all the same", dictionary, ", ".join(absent))
    if trace_file:
        with trace_file.open("a", encoding="utf-8") as file:
            print(course.trace(record), file=file)
    print(*course.transcript(record), sep="\n")


def _show(record: "Record", guesser: "Guesser | None", as_json: bool) -> None:
    with printing_to_stderr():
        beliefs = [_belief(guesser, move) for move in record.moves]
    if not as_json:
        print(*_lines(record, beliefs), sep="\n")
        return
    moves = [
        move._asdict() | {"board": asdict(move.board), "belief": belief}
        for move, belief in zip(record.moves, beliefs, strict=True)
    ]
    print(json.dumps(asdict(record) | {"misses": record.misses, "moves": moves}))


def _belief(guesser: Any, move: "Move") -> dict[str, Any]:
    """What the guesser, if it can say, thought of the letter and of the answer."""
    belief: dict[str, Any] = {}
    if hasattr(guesser, "letters") and move.kind == "letter":
        for option in guesser.letters(move.board):
            if option.letter == move.guess:
                belief |= {"hit": option.hit, "bits": option.bits}
    if hasattr(guesser, "answers"):
        for answer in guesser.answers(move.board, k=1):
            belief |= {"text": answer.text, "probability": answer.probability}
    return belief


def _lines(record: "Record", beliefs: Iterable[dict[str, Any]]) -> Iterator[str]:
    from lmsolve.text import printable

    verbs = {"letter": "calls", "answer": "answers", "repeat": "repeats", "square": "sees"}
    for number, (move, belief) in enumerate(zip(record.moves, beliefs, strict=True), 1):
        board, action = move.board.pattern, f"{verbs[move.kind]} {move.guess}"
        if "text" in belief:
            board += f"   likeliest: {belief['text']} ({percent(belief['probability'])})"
        if "hit" in belief:
            action += f" ({percent(belief['hit'])} to hit, {belief['bits']:.2f} bits)"
        if move.kind in ("letter", "answer"):
            action += ": hit" if move.hit else ": miss"
        yield printable(f"{number:2}. {board}")
        yield printable(f"    {action}")
    misses = f"{record.misses} miss{'es' * (record.misses != 1)}"
    over = record.board.solved or record.board.lives == 0
    outcome = "Won" if record.won else "Lost" if over else "Unsolved"
    yield f"{outcome} with {misses}: {record.secret}"
