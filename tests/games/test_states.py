import json
from contextlib import closing
from types import SimpleNamespace

import pytest

import lmsolve
from lmsolve import Board, BonusRound, Hangman, IllegalGuess, InputError, TossUp
from lmsolve.games import table
from lmsolve.games.game import MAX_ILLEGAL

WORDS = ["cat", "cot", "dog", "magic", "wand", "a"]
STUCK = SimpleNamespace(guess=lambda board: "a")


def kinds(game):
    return [move.kind for move in game.record.moves]


def test_hangman_steps():
    game = Hangman("Wheel", lives=3)
    assert (game.board, game.over, len(game.legal)) == (Board("_____", lives=3), False, 26)
    assert game.step("E") == game.board == Board("__ee_", lives=3)
    game.step("x")
    game.step("steel")
    assert (game.board.lives, game.record.won, game.record.misses) == (1, False, 2)
    assert not {"e", "x"} & set(game.legal)
    game.step(" Wheel ")
    assert game.over and game.record.won and game.legal == []


def test_the_bonus_round_steps():
    game = BonusRound("magic wand", tries=2)
    assert game.step("C, D, M, A") == Board("ma__c _and", "rstle", lives=2)
    assert game.legal == [] and game.record.picks == 4
    game.step("manic wand")
    game.step("magic wand")
    assert game.over and game.record.won


@pytest.mark.parametrize("picks", ["cdmh", "cdai", "ccd", "cdr", ["c", "dm"], None, "c1"])
def test_refused_picks_change_nothing(picks):
    game = BonusRound("magic wand")
    with pytest.raises(IllegalGuess):
        game.step(picks)
    assert game.picking and game.record == BonusRound("magic wand").record


def test_a_toss_up_steps():
    game = TossUp("a bee", seed=1)
    assert game.step(None).pattern.count("_") == 3 and game.figures() == {}
    game.step("a bee")
    assert game.record.won and game.figures() == {"shown": 1 / 4}


@pytest.mark.parametrize("illegal", ["fail", "miss"])
@pytest.mark.parametrize("name", table.GAMES)
@pytest.mark.parametrize("secret", ["cat", "zzz"])
def test_a_finished_game_takes_no_more_moves(name, secret, illegal):
    game = table.GAMES[name](secret, illegal=illegal)
    record = game.play(lmsolve.DictionaryGuesser(WORDS, confidence=1))
    for guess in "z", secret, None:
        with pytest.raises(IllegalGuess, match="over"):
            game.step(guess)
    assert game.over and game.record == record


@pytest.mark.parametrize("guess", ["a", "ab", "", "1", "\x1b", None, 3, "x" * 200])
def test_an_illegal_guess_may_cost_a_life(guess):
    stubborn = SimpleNamespace(guess=lambda board: guess if board.called else "a")
    record = lmsolve.play("cab", stubborn, 3, illegal="miss")
    assert (record.won, record.misses, record.guesses, record.illegal) == (False, 3, 4, 3)
    assert record.board == Board("_a_", lives=0) and len(record.moves[-1].guess) <= 100


def test_illegal_guesses_end_every_game():
    assert lmsolve.play("cab", STUCK, None, illegal="miss").misses == MAX_ILLEGAL
    record = lmsolve.bonus_round("cab", STUCK, illegal="miss")
    assert [move.kind for move in record.moves] == ["letter", *["illegal"] * 3]
    babbler = SimpleNamespace(solve=lambda board: 7)
    assert lmsolve.toss_up("cab", babbler, illegal="miss").illegal == 1


def test_a_failed_game_keeps_its_moves():
    game = Hangman("cab")
    with pytest.raises(IllegalGuess):
        game.play(STUCK)
    assert kinds(game) == ["letter"] and not game.over


@pytest.mark.parametrize("name", table.GAMES)
def test_games_driven_together_go_as_they_do_alone(name):
    guesser = lmsolve.DictionaryGuesser(WORDS, confidence=0.5)
    games = [table.start(table.find(name), secret, guesser) for secret in WORDS]
    waiting = {game.turns(guesser): None for game in games}
    while waiting:
        boards = {}
        for turns, letter in waiting.items():
            try:
                boards[turns] = turns.send(letter)
            except StopIteration:
                continue
        waiting = {turns: guesser.guess(board) for turns, board in boards.items()}
    alone = [table.start(table.find(name), secret, guesser).play(guesser) for secret in WORDS]
    assert [game.record for game in games] == alone


@pytest.mark.parametrize("name", table.GAMES)
def test_a_stored_game_is_restored(name):
    cls, textbook = table.find(name), lmsolve.DictionaryGuesser(WORDS, confidence=0.5)
    for guesser in textbook, STUCK:
        for secret in "magic wand", "cot", "quiz":
            rules = {"seed": 3, "lives": 4, "illegal": "miss"}
            record = table.start(cls, secret, guesser, "Thing", **rules).play(guesser)
            pairs = json.loads(json.dumps([(move.guess, move.kind) for move in record.moves]))
            assert table.restore(cls, secret, guesser, "Thing", pairs, **rules) == record
            if guesser is textbook:
                bare = [guess for guess, _ in pairs]
                assert table.restore(cls, secret, guesser, "Thing", bare, **rules) == record


@pytest.mark.parametrize("game", [Hangman, BonusRound])
def test_a_guess_that_is_yet_to_be_awaited_is_not_charged_as_illegal(game):
    async def ask():
        return "a"

    state = game("cab", illegal="miss")
    with closing(ask()) as pending, pytest.raises(InputError, match="cannot be async"):
        state.step(pending)
    assert not state.moves


def test_a_games_settings_are_its_arguments_and_those_that_it_passes_on():
    class Slow(Hangman):
        def __init__(self, secret, delay: "OnlyForMypy" = 1, **rules):  # noqa: F821
            super().__init__(secret, **rules)

    assert set(table.settings(Slow)) == {"delay", "lives", "hidden", "evil", "illegal"}
    assert set(table.settings(TossUp)) == {"seed", "illegal"}
    with pytest.raises(InputError, match="cannot import"):
        table.find("no_such_module:Game")


def speaker(language, *words):
    return lmsolve.EntropyGuesser(lmsolve.train(words, language=language, novelty=0.0))


def test_one_call_shows_every_form_of_a_letter():
    game = Hangman("Canción, año", alphabet=speaker("es", "año").alphabet)
    game.step("Ó")
    game.step("n")
    assert game.board.pattern == "__n__on, __o" and "ñ" in game.legal
    assert game.record.shown(game.board) == "__n__ón, __o"
    assert game.step("canción, año").solved


@pytest.mark.parametrize(
    ("language", "typed", "played", "written"),
    [
        ("tr", "IŞIK İÇİN", "ışık için", "ışık için"),
        ("el", "Λόγος", "λογοσ", "λόγος"),
        ("he", "שלום", "שלומ", "שלום"),
        ("de", "Größe", "grösse", "grösse"),
        ("fr", "Cœur brisé", "coeur brise", "coeur brisé"),
    ],
)
def test_a_secret_is_played_as_its_language_has_it(language, typed, played, written):
    guesser = speaker(language, typed)
    for record in (
        lmsolve.play(typed, guesser),
        lmsolve.bonus_round(typed, guesser),
        lmsolve.play(typed, lmsolve.DictionaryGuesser(guesser.model.vocabulary)),
        lmsolve.replay(typed, [typed], alphabet=guesser.alphabet),
    ):
        assert (record.won, record.secret, record.written) == (True, played, written)


def test_the_bonus_round_has_the_languages_vowels_and_given_letters():
    game = BonusRound("лес мыла", alphabet=speaker("ru", "лес").alphabet)
    assert game.board.pattern == "лес __л_"
    with pytest.raises(IllegalGuess, match="1 vowels"):
        game.step("ыа")
    with pytest.raises(IllegalGuess, match="1 vowels"):
        BonusRound("syv", alphabet=speaker("da", "syv").alphabet).step("yø")


def test_a_typed_board_follows_the_language():
    alphabet = speaker("tr", "ışık").alphabet
    board = Board.parse("I_I_", "İ", alphabet=alphabet, rejected=["ILIK"])
    assert board == Board("ı_ı_", "i", rejected=("ılık",))
