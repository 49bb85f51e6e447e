"""The commands that play a game whose secret is given: play and hangman."""

import json
import logging
import random
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lmsolve.cli.options import (
    Category,
    Force,
    Hidden,
    Json,
    ModelName,
    Novelty,
    Rescore,
    Words,
    admit_own_code,
    chosen_prior,
    printing_to_stderr,
    reads_corpus,
)
from lmsolve.display import percent
from lmsolve.errors import InputError

if TYPE_CHECKING:
    from lmsolve.board import Guesser
    from lmsolve.games import Move, Record
    from lmsolve.lm.model import Model
    from lmsolve.priors.belief import Prior

LIVES = 6
DICTIONARY_WEIGHT = 0.25  # beside the English model, in the course's wheel strategy
TRACE_LINE = rb"(?m)\|([!-~]|[\x80-\xff]+)(, ([!-~]|[\x80-\xff]+))*\r?$"  # ends as cat|e, a, t

log = logging.getLogger("lmsolve")


class Strategy(StrEnum):
    random = "random"
    dict = "dict"
    twoword = "twoword"
    wheel = "wheel"


@reads_corpus
def play(
    secret: Annotated[list[str], Argument(help="A word or phrase. The guesser never sees it.")],
    guesser: Annotated[
        str,
        Option(
            "--guesser",
            "-g",
            help="entropy, planning, unigram, dictionary, classroom, window, frequency, "
            "random, or your own as module:name.",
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
    consonants: Annotated[int | None, Option(min=0, help="Bonus picks; 3 unless given.")] = None,
    vowels: Annotated[int | None, Option(min=0, help="Bonus picks; 1 unless given.")] = None,
    toss_up: Annotated[bool, Option("--toss-up", help="Squares turn one at a time.")] = False,
    game: Annotated[
        str | None, Option(metavar="NAME", help="A game of your own, as module:name.")
    ] = None,
    replay: Annotated[
        str | None, Option(metavar="LETTERS", help="Judge a game that made these guesses.")
    ] = None,
    objective: Annotated[str | None, Option(help="misses, or bits for information alone.")] = None,
    width: Annotated[
        int | None,
        Option(help="Letters that the planner tries, or words that the entropy guesser keeps."),
    ] = None,
    seed: Annotated[int, Option(help="For the random guesser and for toss-ups.")] = 0,
    model: ModelName = None,
    words: Words = None,
    novelty: Novelty = None,
    rescore: Rescore = None,
    as_json: Json = False,
    **reading: Any,
) -> None:
    """Play a game, and show what the guesser believed at each move."""
    from lmsolve.games import table
    from lmsolve.guessers import registry
    from lmsolve.priors import named

    if sum([evil, bonus, toss_up, game is not None, replay is not None]) > 1:
        raise InputError("choose one of --evil, --bonus, --toss-up, --game and --replay")
    admit_own_code()
    with printing_to_stderr():
        name = game or ("bonus" if bonus else "tossup" if toss_up else "hangman")
        variant, text = table.find(name), " ".join(secret)
        rules = _given(lives=lives, hidden=hidden or None, consonants=consonants, vowels=vowels)
        if refused := rules.keys() - table.settings(variant).keys():
            raise InputError(f"the game {name} takes no --{min(refused)}")
        prior = named.rescored(chosen_prior(model, words, novelty, **reading), rescore)
        if replay is not None:
            rules = {"lives": LIVES, "category": category} | rules
            output = _replayed(text, replay, prior, rules, as_json)
        else:
            takes = registry.parameters(guesser)
            options = {k: v for k, v in variant.guesser_defaults.items() if k in takes}
            options |= _given(confidence=confidence, objective=objective, width=width)
            if rescore and not {"model", "prior"}.intersection(takes):
                raise InputError(f"the guesser {guesser} takes no model, so nothing is rescored")
            player = registry.make(guesser, prior, seed=seed, **options)
            rules |= _given(seed=seed, evil=_texts(prior) if evil else None)
            record = table.start(variant, text, player, category, **rules).play(player)
            output = _told(record, player, as_json)
    print(output)


@reads_corpus
def hangman(
    strategy: Annotated[Strategy, Argument(metavar="STRATEGY")],
    dictionary: Annotated[str, Argument(help="A word list.")],
    max_incorrect: Annotated[int, Argument(help="The misses that lose the game.")],
    words: Annotated[str, Argument(help="The secret, in quotes if it has several words.")],
    trace_file: Annotated[Path | None, Argument(help="Gains one line a game.")] = None,
    seed: Annotated[int | None, Option(help="Repeats a game of the random strategy.")] = None,
    force: Force = False,
    **reading: Any,
) -> None:
    """Play hangman with the arguments and output of RMIT's COSC 1285."""
    import lmsolve
    from lmsolve import corpus, files, text
    from lmsolve.games import course
    from lmsolve.guessers import registry, wordlist

    if trace_file:
        kind = files.Kind("a trace of games", TRACE_LINE)
        files.protect(trace_file, *corpus.paths(dictionary), kind=kind, force=force)
    listed = corpus.read(dictionary, **reading)
    if strategy == Strategy.wheel:
        model = lmsolve.train(
            listed, base=lmsolve.load(reading["language"]), weight=DICTIONARY_WEIGHT
        )
        guesser = registry.make("entropy", model)
    else:
        name = "random" if strategy == Strategy.random else "dictionary"
        seed = random.getrandbits(64) if seed is None else seed
        vocabulary = wordlist.vocabulary_of(listed.words, listed.language.alphabet)
        guesser = registry.make(name, words=vocabulary, seed=seed)
    apostrophes = any(text.APOSTROPHE in word for word in (*listed.words, text.normalise(words)))
    hidden = text.APOSTROPHE if apostrophes else ""
    record = lmsolve.play(words, guesser, max_incorrect, hidden=hidden)
    absent = sorted(set(text.words(record.secret)).difference(listed.words, [text.NUMBER]))
    if absent and strategy != Strategy.wheel:
        log.warning("%s lacks %s; playing all the same", dictionary, ", ".join(absent))
    if trace_file:
        with trace_file.open("a", encoding="utf-8") as file:
            print(course.trace(record), file=file)
    print(*course.transcript(record), sep="\n")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _texts(prior: "Prior | Model") -> Iterable[str] | None:
    """What an evil setter may swap the secret for."""
    from lmsolve.guessers.wordlist import source_of, words_of

    return getattr(source_of(prior), "weights", None) or words_of(prior)


def _replayed(
    secret: str, letters: str, judge: "Prior | Model", rules: dict[str, Any], as_json: bool
) -> str:
    from lmsolve import games, judging, languages

    try:
        languages.spell(secret, judge.alphabet)
    except InputError as error:
        log.warning("the moves are checked but not judged, as %s", error)
        return _told(games.replay(secret, letters, **rules), None, as_json)
    record = games.replay(secret, letters, alphabet=judge.alphabet, **rules)
    review = judging.review(record, judge)
    if as_json:
        return _json(record, [row._asdict() for row in review], regret=review.regret)
    return str(review)


def _told(record: "Record", guesser: "Guesser | None", as_json: bool) -> str:
    beliefs = [_belief(guesser, move) for move in record.moves]
    return _json(record, beliefs) if as_json else "\n".join(_lines(record, beliefs))


def _json(record: "Record", beliefs: Iterable[dict[str, Any]], **more: Any) -> str:
    moves = [
        move._asdict() | {"board": asdict(move.board), "belief": belief}
        for move, belief in zip(record.moves, beliefs, strict=True)
    ]
    said = [exchange._asdict() for exchange in record.transcript]
    fields = {"misses": record.misses, "moves": moves, "transcript": said}
    return json.dumps(asdict(record) | fields | more)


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

    for number, (move, belief) in enumerate(zip(record.moves, beliefs, strict=True), 1):
        board, action = record.shown(move.board), move.action
        if "text" in belief:
            board += f"   likeliest: {belief['text']} ({percent(belief['probability'])})"
        if "hit" in belief:
            action += f" ({percent(belief['hit'])} to hit, {belief['bits']:.2f} bits)"
        yield printable(f"{number:2}. {board}")
        yield printable(f"    {action}: {move.result}" if move.result else f"    {action}")
    yield printable(record.outcome)
