"""What a sweep's players know: corpora, priors, scorers and judges, by name or as objects."""

import shutil
import sys
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

import pandas
import pytest

import lmsolve
from lmsolve import EntropyGuesser, InputError, Rescored, Weighted
from lmsolve.sweeps.play import analysis

MINE = """
import lmsolve

def no_doubles(texts, category):
    return [-9.0 * sum(a == b for a, b in zip(text, text[1:])) for text in texts]

def short_first(words):
    return lmsolve.Weighted({word: 1 / len(word) ** 4 + word.count("f") for word in words})

class Vowelless(lmsolve.Hangman):
    def __init__(self, secret, free="ae", lives=2, **common):
        super().__init__(secret, lives, **common)
        self.give(free)

    def figures(self):
        return {"left": self.board.pattern.count("_")}

class Priced(lmsolve.Hangman):
    def __init__(self, secret, price=2, name="cost", **common):
        super().__init__(secret, **common)
        self.price, self.name = price, name

    def figures(self):
        return {self.name: self.price if self.won else float("nan"), "nothing": None}
"""


@pytest.fixture
def mine(words):
    Path("mine.py").write_text(MINE)
    exec(MINE, found := {"__name__": "notebook"})
    yield found
    sys.modules.pop("mine", None)


@pytest.fixture
def model(words):
    return lmsolve.train(words, letter_order=2)


def assert_played_by(results, player, guesser, lives=3):
    games = [game for game in results.games() if game["player"] == player]
    records = [lmsolve.play(game["secret"], guesser, lives) for game in games]
    assert games and [g["moves"] for g in games] == [[m.guess for m in r.moves] for r in records]
    return records


def test_a_guesser_may_be_an_object_a_class_or_a_factory(words, no_plots):
    model = lmsolve.train(words[::2])
    guessers = {
        "object": EntropyGuesser(model),
        "class": lmsolve.DictionaryGuesser,
        "factory": lambda model: EntropyGuesser(model, "bits"),
        "partial": partial(lmsolve.DictionaryGuesser, words),
        "narrow": {"use": "entropy", "width": 2},
    }
    sweep = {"secrets": iter(words[:12]), "model": model, "guessers": guessers}
    results = lmsolve.evaluate(sweep, workers=1)
    for name, guesser in {
        "object": guessers["object"],
        "class": lmsolve.DictionaryGuesser(words[::2]),
        "factory": EntropyGuesser(model, "bits"),
        "partial": lmsolve.DictionaryGuesser(words),
        "narrow": EntropyGuesser(model, width=2),
    }.items():
        assert_played_by(results, name, guesser, 6)
    assert lmsolve.Results.load(results.folder) == results


def test_secrets_may_be_a_data_frame_and_each_sweep_has_its_folder(words, model, no_plots):
    frame = pandas.DataFrame({"Phrase": ["a, b", "fab"], "Category": ["Thing", None]})
    first, second = (
        lmsolve.evaluate({"secrets": s, "model": model, "guessers": ["frequency"]}, workers=1)
        for s in (frame, ["bad"])
    )
    assert {g["secret"]: g["category"] for g in first.games()} == {"a, b": "Thing", "fab": None}
    assert [game["secret"] for game in second.games()] == ["bad"]


def test_corpora_are_swept_or_joined_and_each_model_scores_the_secrets(sweep, words):
    parts = {"a.txt": words[::3], "b.txt": words[1::3]}
    for name, part in parts.items():
        Path(name).write_text("\n".join(part))
    secrets = {"file": words[2::3], "train": ["a.txt", "b.txt", ["a.txt", "b.txt"]]}
    results = sweep({"entropy": {}, "dictionary": {}}, {"secrets": secrets})
    for name, part in (parts | {"a.txt+b.txt": words[::3] + words[1::3]}).items():
        row, model = results[f"entropy train={name}"], lmsolve.train(part, letter_order=2)
        expected = model.perplexity(words[2::3])
        assert (row.model, row.training) == (model.fingerprint, len(part))
        assert row.figures["bits_per_character"].value == pytest.approx(expected.bits_per_character)
        assert row.figures["perplexity"].value == pytest.approx(expected.perplexity)
    assert "perplexity" not in results["dictionary train=a.txt"].figures


def test_training_data_may_be_in_memory(sweep, words):
    records = [{"phrase": word} for word in words[:20]]
    corpora = [{"texts": words[:10]}, records, pandas.DataFrame(records[:5]), {"texts": 2, "a": 1}]
    for train in (corpora, records):
        results = sweep({"frequency": {}}, {"secrets": words[:2], "model.train": train})
        found = {row.player: row.training for row in results.rows}
        swept = {f"frequency train=texts#{i}": n for i, n in enumerate((10, 20, 5, 2), 1)}
        assert found == (swept if train is corpora else {"frequency": 20})


@pytest.mark.parametrize(
    ("train", "message"),
    [
        (["brwn", "reutrs"], "no file or corpus is named 'brwn'; to train on texts"),
        (["words.txt", ["wrds", "other", "third"]], "is named 'wrds'"),
        (("brwn",) * 2000, "is named 'brwn'"),
        ([[]], "names a corpus or a list"),
        (iter(["words.txt"]), "names a corpus or a list"),  # only one guesser would get it
    ],
)
def test_a_mistyped_corpus_is_never_taken_for_a_text(sweep, words, train, message):
    with pytest.raises(InputError, match=message):
        sweep({"frequency": {}}, {"secrets": words[:2], "model.train": train})


def test_a_guesser_that_derives_its_prior_is_scored_and_replayed_by_it(language, words, no_plots):
    model, secrets = lmsolve.train(language(0)), language(1, phrases=8)
    cut = lmsolve.UnigramGuesser(model).prior.model
    guessers = {"unigram": {}, "closed": lambda: EntropyGuesser(cut), "entropy": {}}
    results = lmsolve.evaluate(
        {"secrets": secrets, "model": model, "guessers": guessers}, workers=1
    )
    assert [row.figures["perplexity"].value for row in results.rows] == pytest.approx(
        [each.perplexity(set(secrets)).perplexity for each in (cut, cut, model)]
    )
    review = results.replay(secrets[0], "unigram")
    assert list(review) == list(lmsolve.review(review.record, cut))


def test_columns_are_chosen_and_the_reading_is_told(sweep, caplog):
    Path("t.csv").write_bytes("1,café,x\n2,deaf,y\n".encode("cp437"))
    Path("train.csv").write_text("left,right\nabc,cafe\nabd,deaf\n")
    secrets = {"file": "t.csv", "column": 2, "category_column": 3, "encoding": "cp437"}
    model = {"train": "train.csv", "column": "right", "language": "fr"}
    with caplog.at_level("INFO", "lmsolve"):
        results = sweep({"entropy": {}}, {"secrets": secrets, "model": model})
    assert {g["secret"]: g["category"] for g in results.games()} == {"cafe": "x", "deaf": "y"}
    assert results["entropy"].in_training == 2
    assert "read t.csv" in caplog.text and "read train.csv" in caplog.text


def test_a_scorer_is_named_or_given_and_its_settings_are_swept(sweep, mine, model):
    guessers = {
        "named": {"use": "entropy", "model": {"rescore": "mine:no_doubles", "candidates": [2, 30]}},
        "given": {"use": "entropy", "model": {"rescore": [False, mine["no_doubles"]]}},
    }
    results = sweep(guessers, {"model.rescore_weight": 0.9, "secrets.games": 15})
    rescored = partial(Rescored, model, mine["no_doubles"], 0.9)
    priors = {
        "named candidates=2": rescored(2),
        "named candidates=30": rescored(30),
        "given rescore=False": model,
        "given rescore=no_doubles": rescored(),
    }
    played = {
        name: assert_played_by(results, name, EntropyGuesser(p)) for name, p in priors.items()
    }
    assert played["named candidates=30"] != played["given rescore=False"]
    record = played["named candidates=30"][0]
    expected = lmsolve.review(record, rescored(30))
    assert list(results.replay(record.secret, "named candidates=30")) == list(expected)


def test_a_prior_of_ones_own_is_named_or_given(sweep, mine, words):
    prior = mine["short_first"](words)
    guessers = {"named": {"model": {"prior": "mine:short_first"}}, "given": {"model": prior}}
    results = sweep({k: v | {"use": "entropy"} for k, v in guessers.items()}, {"secrets.games": 15})
    for name in guessers:
        assert_played_by(results, name, EntropyGuesser(prior))


def test_a_scorer_that_fails_costs_games_and_not_the_results(sweep):
    results = sweep({"entropy": {}}, {"model.rescore": lambda *_: 1 / 0, "secrets.games": 3})
    assert results["entropy"].failed == 3


def test_regret_is_that_of_the_chosen_judge(sweep, words, model):
    weighted = Weighted(words)
    for judge, prior in (("model", model), (weighted, weighted), (None, None)):
        results = sweep({"frequency": {}}, {"judge": judge, "secrets.games": 10})
        records = assert_played_by(results, "frequency", lmsolve.FrequencyGuesser())
        figures = results["frequency"].figures
        if prior:
            regrets = [row.regret for record in records for row in lmsolve.review(record, prior)]
            assert figures["regret"].value == pytest.approx(fmean(regrets))
        else:
            assert "regret" not in figures


def test_results_in_format_1_replay_once_their_model_is_there(words):
    old = lmsolve.Results.load(shutil.copytree(Path(__file__).parent / "format-1", "old"))
    game, model = next(old.games()), lmsolve.train(words)
    with pytest.raises(InputError, match="run the sweep again"):
        old.replay(game["secret"], game["player"])
    old = replace(old, rows=[replace(row, model=model.fingerprint) for row in old.rows])
    Path("old/models").mkdir()
    model.save(f"old/models/{model.fingerprint[:16]}.npz")
    (game,) = (g for g in old.games() if (g["player"], g["secret"]) == (old.rows[1].player, "ad"))
    assert [row.guess for row in old.replay("ad", game["player"])] == game["moves"]


def test_a_game_of_ones_own_brings_its_settings_and_figures(sweep, mine):
    rules = {"game": "mine:Vowelless", "free": ["a", "ae"]}
    results = sweep({"frequency": {}}, {"rules": rules, "secrets.games": 10})
    row, guesser = results["frequency free=a"], lmsolve.FrequencyGuesser()
    secrets = [game["secret"] for game in results.games()][:10]
    records = [mine["Vowelless"](secret, "a").play(guesser) for secret in secrets]
    assert (row.rules["lives"], row.failed) == (2, 0)
    assert row.figures["left"].value == pytest.approx(
        fmean(record.board.pattern.count("_") for record in records)
    )
    assert results.replay(secrets[0], row.player).record == records[0]


def test_a_rule_that_is_a_long_list_is_swept_and_replayed(sweep):
    words = list(map("".join, product("abcdef", repeat=4)))
    lists = [words[:1100], words[-1100:]]
    results = sweep({"frequency": {}}, {"secrets.file": ["cafe", "bad"], "rules.evil": lists})
    for i, evil in enumerate(lists, 1):
        review = lmsolve.Results.load(results.folder).replay(
            "cafe", f"frequency evil=1,100 items#{i}"
        )
        assert review.record == lmsolve.play("cafe", lmsolve.FrequencyGuesser(), 3, evil=evil)


def test_a_games_own_figure_may_not_apply_and_hides_no_other(sweep, mine, monkeypatch):
    monkeypatch.setattr(analysis, "WORST", 1)  # which are sought in the stored games
    rules = {"game": "mine:Priced", "lives": 10, "price": 2.5, "name": ["cost", "secret", "wins"]}
    cost, *clashing = sweep({"frequency": {}}, {"rules": rules}).rows
    won = round(cost.figures["wins"].value * 60)
    assert (cost.figures["cost"].value, cost.figures["cost"].n) == (2.5, won) and 0 < won < 60
    assert all("cannot be named" in row.failures[0]["error"] for row in clashing)
    with pytest.raises(InputError, match=r"rules\.tries must be a value like 1"):
        sweep({"frequency": {}}, {"rules": {"game": "bonus", "tries": 1.5}})


def test_only_a_guessers_first_answer_is_its_top_answer(sweep, words):
    class Shotgun(lmsolve.FrequencyGuesser):
        def answers(self, board, k):
            return [lmsolve.Answer(text, 0.01) for text in ["wrong", *words]]

    results = sweep({"shotgun": Shotgun()}, {"secrets.games": 5})
    assert all(game["top_right"] == [False] * game["guesses"] for game in results.games())


def test_a_guesser_that_brings_its_model_has_no_row_for_settings_it_ignores(sweep, model):
    guesser = EntropyGuesser(model)
    results = sweep({"made": guesser}, {"model.letter_order": [2, 3], "secrets.games": 2})
    assert [row.player for row in results.rows] == ["made"]
    with pytest.raises(InputError, match="brings its model"):
        sweep({"made": {"use": guesser, "model": {"rescore": "mine:no_doubles"}}})


@pytest.mark.parametrize("game", ["hangman", "bonus", "tossup"])
def test_a_game_is_replayed_with_its_model_when_its_data_is_gone(sweep, words, game, monkeypatch):
    monkeypatch.setattr(analysis, "WORST", 1)
    Path("words.txt").write_text("\n".join([*words, "interlocks"]))
    model = lmsolve.train("words.txt", letter_order=2)
    rules = {"rules.game": game, "rules.lives": 1, "rules.consonants": 1, "rules.vowels": 0}
    results = sweep({"entropy": {"confidence": 0.2}}, rules | {"repeats": 2, "secrets.games": 20})
    Path("words.txt").unlink()
    moved = lmsolve.Results.load(shutil.move(results.folder, "elsewhere"))
    worst = moved["entropy"].worst[0]
    review = moved.replay(worst["secret"].upper(), seed=worst["seed"])
    assert (review.record.won, review.record.misses) == (worst["won"], worst["misses"])
    assert list(review) == list(lmsolve.review(review.record, model))
    assert [(row.guess, row.rank) for row in review] == [
        (move["guess"], move["rank"]) for move in worst["moves"]
    ]
    with pytest.raises(InputError, match="played no game on"):
        moved.replay("absent")
    shutil.rmtree("elsewhere/models")
    with pytest.raises(InputError, match="run the sweep again"):
        moved.replay(worst["secret"])


@pytest.mark.parametrize(
    "changes",
    [
        {"secrets": ["words.txt"]},
        {"secrets": ["wrds.txt", "big.csv"]},
        {"secrets": ["bad"], "model.train": {"texts": ["words.txt", "bg.txt"]}},
    ],
)
def test_the_name_of_a_file_is_never_played_or_learnt(sweep, changes):
    with pytest.raises(InputError, match=r"holds names of files, such as 'wo?rds\.txt'"):
        sweep({"frequency": {}}, {"model": {}} | changes)


@pytest.mark.parametrize(
    ("secret", "model", "seen"),
    [
        ("cafe", {}, True),
        ("thé", {}, True),
        ("café", {"base": "model.npz"}, True),
        ("Le Café!", {"base": "model.npz"}, True),
        ("ano", {"language": "es"}, False),  # where ñ is a letter of its own
        ("le thé", {}, False),
    ],
)
def test_a_secret_is_in_training_whatever_its_accents(sweep, secret, model, seen):
    lmsolve.train(["cafe", "the", "loan"]).save("model.npz")
    model = model | {"train": {"texts": ["café", "the", "le café", "año"]}}
    (game,) = sweep({"frequency": {}}, {"secrets": [secret], "model": model}).games()
    assert game["in_training"] is seen


def test_a_size_in_words_takes_whole_records_until_it_is_reached(sweep, words, caplog):
    texts = [" ".join(words[i : i + 3]) for i in range(0, 60, 3)]
    model = {"train": {"texts": texts}, "size": ["6 words", "7 words", 3, "1,000 words"]}
    rows = sweep({"frequency": {}}, {"secrets": words[:2], "model": model}).rows
    assert [(r.training, r.training_words) for r in rows] == [(2, 6), (3, 9), (3, 9), (20, 60)]
    assert rows[1].model == rows[2].model
    assert "1,000 words, but the training data has only 60" in caplog.text
    for size in ("6", "6 wrds", "1,5 words", 2.5):
        with pytest.raises(InputError, match='like "5000 words"'):
            sweep({"frequency": {}}, {"model.size": size})


@pytest.mark.parametrize("model", [{}, {"base": "english", "train": {"texts": ["a yak"]}}])
def test_the_english_model_s_own_phrases_are_training_data(sweep, model):
    secrets = ["Hunters and gatherers!", "hunters or gatherers"]
    games = sweep({"frequency": {}}, {"secrets": secrets, "model": model}).games()
    assert [game["secret"] for game in games if game["in_training"]] == [secrets[0].lower()]


def test_games_of_an_older_english_model_replay_by_todays_and_say_so(sweep, caplog):
    results = sweep({"frequency": {}}, {"secrets": ["cab"], "model": {}})
    other = replace(results, rows=[replace(results.rows[0], model="0" * 64)])
    with pytest.raises(InputError, match="run the sweep again"):
        other.replay("cab")
    assert list(replace(other, version="0.2.0").replay("cab")) == list(results.replay("cab"))
    assert "older release" in caplog.text


def test_a_player_may_keep_a_rule(words):
    """Secrets that all begin with a are found with fewer misses by a player who knows that."""
    secrets = [word for word in words if word.startswith("a")]
    model = lmsolve.train(words, novelty=0)
    guessers = {"entropy": {"model": {"rule": [False, "a_*"]}}}
    results = lmsolve.evaluate(
        {"secrets": secrets, "model": model, "guessers": guessers}, workers=1
    )
    ruled = lmsolve.EntropyGuesser(lmsolve.Given(model, "a_*"))
    misses = sum(lmsolve.play(secret, ruled).misses for secret in secrets) / len(secrets)
    plain, kept = (row.figures["misses"].value for row in results.rows)
    assert kept == pytest.approx(misses) and kept < plain
