import warnings
from types import SimpleNamespace

import numpy as np
import pytest

import lmsolve
from lmsolve import Board, IllegalGuess, InputError

gymnasium = pytest.importorskip("gymnasium")
NAME = "lmsolve.gym:lmsolve/Hangman-v0"
PHRASES = ["hot dog", "rock & roll", "don't", "año 2000"]


@pytest.fixture(scope="module")
def common(english):
    return gymnasium.make(NAME, model=english)


def secret_of(env, seed):
    env.reset(seed=seed)
    return env.unwrapped.game.record.secret


@pytest.mark.parametrize("settings", [{}, {"secrets": PHRASES, "hidden": "'", "lives": 1}])
def test_it_passes_gymnasiums_own_check(settings):
    from gymnasium.utils.env_checker import check_env

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(NAME, **settings).unwrapped)


def test_a_seed_chooses_among_common_words(common):
    secrets = [secret_of(common, seed) for seed in range(20)]
    assert secrets == [secret_of(common, seed) for seed in range(20)] and len(set(secrets)) > 15
    assert {"house", "water"} < {secret for secret, _ in common.unwrapped.secrets}


def test_a_guesser_plays_the_same_game_through_the_environment(common):
    guesser, (observation, info) = lmsolve.FrequencyGuesser(), common.reset(seed=4)
    while "record" not in info:
        legal = [common.unwrapped.symbols[i] for i in np.flatnonzero(observation["action_mask"])]
        assert legal == info["board"].uncalled(common.unwrapped.symbols)
        action = common.unwrapped.symbols.index(guesser.guess(info["board"]))
        observation, reward, over, _, info = common.step(action)
        assert observation in common.observation_space and over == ("record" in info)
    record = info["record"]
    assert record == lmsolve.play(record.secret, guesser) and reward == record.won
    with pytest.raises(IllegalGuess, match="over"):
        common.step(0)


def test_observations_rewards_and_the_prompt():
    env = gymnasium.make(NAME, secrets=["cat"], penalty=0.25)
    env.reset(options={"secret": "A bee!", "category": "Animal"})
    assert env.step(np.int64(4))[0]["squares"][:7].tolist() == [1, 2, 1, 8, 8, 3, 0]
    observation, reward, _, _, info = env.step("E")
    assert (observation["lives"][0], reward, info["illegal"]) == (5, -0.25, True)
    assert info["board"] == Board("_ _ee!", lives=5, category="Animal")
    text = env.render()
    assert "Category: Animal\nBoard: _  /  _ e e !\n" in text and "bee" not in text
    assert env.step("a bee!")[1:3] == (1, True) and "Won" in env.render()


def test_secrets_by_weight_from_a_file_and_in_a_language(tmp_path):
    env = gymnasium.make(NAME, secrets={"a": 0, "cat": 3, "dog": 1, "z": 0})
    secrets = [secret_of(env, seed) for seed in range(400)]
    assert set(secrets) == {"cat", "dog"} and secrets.count("cat") == pytest.approx(300, abs=30)
    (tmp_path / "show.csv").write_text("category,puzzle\nThing,Canción\n", "utf-8")
    env = gymnasium.make(NAME, secrets=tmp_path / "show.csv", language="es")
    assert env.reset()[1]["board"].category == "Thing" and env.action_space.n == 27
    assert env.step("o")[4]["board"].pattern == "_____o_"


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments(mode):
    spawned = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.make_vec(NAME, 2, mode, spawned, secrets=PHRASES)
    observations, _ = envs.reset(seed=0)
    ended = 0
    for _ in range(40):
        observations, _, over, _, info = envs.step(observations["action_mask"].argmax(axis=1))
        assert observations in envs.observation_space
        assert [board.solved or not board.lives for board in info["board"]] == over.tolist()
        ended += over.sum()
    envs.close()
    assert ended >= 4


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"secrets": []}, "at least one"),
        ({"secrets": {"a": -1, "b": 2}}, "below 0"),
        ({"secrets": ["cat", "42"]}, "'42'"),
        ({"secrets": ["cat"], "lives": None}, "whole number"),
        ({"secrets": ["cat"], "livs": 3}, "livs"),
        ({"secrets": ["cat"], "regret_weight": 2}, "needs a judge"),
        ({"secrets": ["año"], "judge": lmsolve.Weighted(["ano"])}, "reads ñ as n"),
        ({"secrets": ["кот"], "judge": lmsolve.Weighted(["cat"])}, "no such letters"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        gymnasium.make(NAME, **settings)


def test_bad_actions_and_options():
    env = gymnasium.make(NAME, secrets=["cat"])
    env.reset()
    for action in -1, 26, 1.5, None:
        with pytest.raises(InputError, match="0 to 25"):
            env.step(action)
    for options in {"word": "dog"}, {"secret": "ab " * 30}, {"secret": "да"}:
        with pytest.raises(InputError):
            env.reset(options=options)


def test_the_environment_and_a_guesser_read_replies_alike():
    replies = ["I guess e", "[a]", "E", "e or t", " ", "ß", r"\boxed{steel}", "cat", "Wheel!"]
    env = gymnasium.make(NAME, secrets=["wheel"], lives=9)
    env.reset()
    shown = env.render()
    *_, info = [env.step(reply) for reply in replies][-1]
    left, alphabet = iter(replies), env.unwrapped.alphabet
    agent = SimpleNamespace(guess=lambda board: next(left), alphabet=alphabet)
    assert info["record"] == lmsolve.play("wheel", agent, lives=9, illegal="miss")
    assert info["record"].won and info["record"].illegal == 5
    assert info["record"].transcript[0] == lmsolve.Exchange(shown, "I guess e", move=0)


def test_a_prompt_and_a_reader_of_ones_own():
    def last(reply, board, alphabet):
        return reply[-1]

    env = gymnasium.make(NAME, secrets=["cat"], prompt="{board}?", read=last)
    env.reset()
    env.step("a or t")
    assert env.render() == env.unwrapped.prompt() == "_ _ t?"


def test_a_judge_charges_each_move_its_regret():
    words = ["abc", "abd", "aef", "egh"]
    judge = lmsolve.Weighted(words)
    env = gymnasium.make(NAME, secrets=words, judge=judge, regret_weight=2, penalty=0.125)
    env.reset(options={"secret": "egh"})
    steps = [env.step(action) for action in ["no idea", "zzz", 1, "b", "aef", "e", "egh"]]
    regrets = [info["regret"] for *_, info in steps]
    # A wild answer must cost as much as a wasted letter, or it would be the cheapest way to play.
    assert regrets == pytest.approx([0.75, 0.75, 0.25, 1, 0.5, 0, 0])
    rewards = [-1.625, -1.625, -0.625, -2.125, -1.125, 0, 1]
    assert [step[1] for step in steps] == pytest.approx(rewards)
    review = lmsolve.review(steps[-1][4]["record"], judge)
    assert review.regrets == pytest.approx([regrets[i] for i in (0, 2, 3, 5)])


def test_it_is_made_as_stable_baselines_makes_it():
    pytest.importorskip("matplotlib")
    env = gymnasium.make(NAME, render_mode="rgb_array", secrets=["$a^$ cat"])
    env.reset()
    before = env.render()
    env.step(np.int64(0))
    after = env.render()
    assert before.shape == after.shape == (320, 640, 3) and after.dtype == np.uint8
    assert (before != after).any()


@pytest.mark.parametrize("named", [False, True])
def test_training_data_is_what_the_environment_showed(named):
    phrases = ["hot dog", "hat dig", "don't", "can't"]
    judge = lmsolve.Weighted(phrases)
    secrets = [*phrases, "to " * 30] if named else phrases  # which widens the observations
    env = gymnasium.make(NAME, secrets=secrets, hidden="'")
    observations, records = [], []
    for secret, actions in ("hat dig", ["o", "o", "hat dig"]), ("don't", ["'", "d", "don't"]):
        observation, _ = env.reset(options={"secret": secret})
        for action in actions:
            observations.append(observation)
            observation, *_, info = env.step(action)
        records.append(info["record"])
    data = lmsolve.training_data(records, judge, env=env if named else None)
    symbols = env.unwrapped.symbols
    assert "".join(data["symbols"]) == symbols
    for name in "squares", "action_mask", "lives":
        shown = np.array([observation[name] for observation in observations])
        assert data[name].dtype == shown.dtype and (data[name] == shown).all()
    assert data["game"].tolist() == [0, 0, 0, 1, 1, 1]
    played = [symbols[action] if action >= 0 else "-" for action in data["action"]]
    assert "".join(played) == "o--'d-"
    left = [phrases[:2], ["hat dig"], ["hat dig"], phrases[2:], phrases[2:], ["don't"]]
    counted = [[np.mean([c in text for text in texts]) for c in symbols] for texts in left]
    assert data["hits"] == pytest.approx(counted * data["action_mask"])


def test_training_data_from_no_games_or_from_the_wrong_thing():
    judge = lmsolve.Weighted(["cat"])
    assert lmsolve.training_data([], judge)["hits"].shape == (0, 26)
    with pytest.raises(InputError, match="records"):
        lmsolve.training_data(["cat"], judge)
