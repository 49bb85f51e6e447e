import warnings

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
