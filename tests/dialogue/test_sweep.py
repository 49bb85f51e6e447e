"""A language model in a sweep, whose workers call the mock endpoint."""

import re
import sys
from pathlib import Path

import pytest

import lmsolve
from lmsolve import InputError, cli

WORDS = ["bad", "cab", "dab"]
REPLIES = {  # by the lives left and the letters shown
    (6, 0): "I guess a",
    (6, 1): "<b>b</b> or c? \x1b[2J KEY",
    (5, 1): {"message": {"content": "[d"}, "finish_reason": "length"},
    (4, 1): r"So: \boxed{cab}",
    (3, 1): "",
    (2, 1): "[b]",
    (2, 2): "Dab!",
}


def scripted(prompt, key="KEY"):
    lives = int(re.search(r"Lives left: (\d)", prompt)[1])
    shown = len(re.findall("[a-z]", re.search("Board: (.*)", prompt)[1]))
    reply = REPLIES.get((lives, shown), "[z]")
    return reply.replace("KEY", key) if isinstance(reply, str) else reply


@pytest.fixture
def sweep(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)  # plots are slow, and not the matter here

    def sweep(chat=None, **tables):
        chat = {"name": "tiny", "base_url": server.url} | (chat or {})
        given = {"secrets": {"file": WORDS, "split": "known"}, "guessers": {"chat": chat}}
        return lmsolve.evaluate(given | tables, out="out", workers=1)

    return sweep


def test_a_sweep_stores_what_the_environment_would_and_never_the_key(
    sweep, server, key, capfd, caplog, monkeypatch
):
    failing = [(500, f"Bad day for {key}")] * 2

    def answer(prompt):
        return failing.pop() if failing and "left: 3" in prompt else scripted(prompt, key)

    def stored():
        return b"".join(path.read_bytes() for path in Path("out").rglob("*") if path.is_file())

    server.answer = answer
    results = sweep({"retries": 1}, judge="model")
    (failed,) = [game for game in results.games() if game["error"]]
    assert "answered 500" in failed["error"] and b"Zq81" not in stored()
    assert f"chat failed a game: {failed['error']}" in caplog.text
    assert (failed["misses"], failed["illegal"], len(failed["transcript"])) == (3, 2, 4)

    asked = len(server.requests)
    results = sweep({"retries": 1}, judge="model")
    row, games = results["chat"], {game["secret"]: game for game in results.games()}
    assert len(server.requests) - asked == len(games[failed["secret"]]["moves"])
    assert row.failed == 0 and [games[word]["won"] for word in WORDS] == [False, True, True]
    assert row.usage == {"replies": 19, "cut_off": 3, "prompt_tokens": 1900, "reply_tokens": 133}
    assert row.figures["reply_tokens"].value == pytest.approx(133 / 3)
    assert (games["cab"]["prompt_tokens"], games["cab"]["reply_tokens"]) == (400, 28)
    assert "1,900 tokens in prompts and 133 in replies" in str(lmsolve.Results.load("out"))

    page = Path("out/report.html").read_text("utf-8")
    assert "1,900 tokens" in page and "Transcript" in page and "&lt;b&gt;b&lt;/b&gt; or" in page
    assert "<b>b" not in page and "\x1b" not in page
    monkeypatch.setattr(sys, "argv", ["lmsolve", "replay", "out", "cab"])
    with pytest.raises(SystemExit):
        cli.main()
    printed = "".join(capfd.readouterr())
    assert "Move 2, reply (7 tokens):\n    <b>b</b> or c? \\x1b[2J (key)" in printed
    assert "Zq81" not in printed and "\x1b" not in printed and b"Zq81" not in stored()

    env = pytest.importorskip("gymnasium").make("lmsolve.gym:lmsolve/Hangman-v0", secrets=WORDS)
    guesser, records = lmsolve.ChatGuesser("tiny", base_url=server.url), list(results.records())
    for record in records:
        _, info = env.reset(options={"secret": record.secret})
        while "record" not in info:
            *_, info = env.step(guesser.guess(info["board"]))
        assert (info["record"], info["record"].transcript) == (record, record.transcript)
    assert len(lmsolve.training_data(records, lmsolve.Weighted(WORDS))["hits"]) == 19


def test_models_prompts_and_temperatures_are_swept(sweep, server):
    Path("own_prompt.py").write_text("def terse(board, alphabet):\n    return alphabet[-1]\n")
    prompts = ["own_prompt:terse", "Play well, and think it over first.\n{board}"]
    chat = {"name": ["a", "b"], "prompt": prompts, "temperature": [0.5]}
    secrets = {"file": ["ñu"], "split": "known", "language": "es"}
    results = sweep(chat, secrets=secrets, rules={"lives": 1})
    assert results.rows[1].player == "chat name=a prompt=Play well, and think it over …"
    sent = [
        (r["model"], r["messages"][0]["content"][-1], r["temperature"]) for r in server.requests
    ]
    assert sorted(sent) == [(name, end, 0.5) for name in "ab" for end in "_ñ"]


def test_an_edit_to_a_prompt_counts(sweep, server):
    for text in "first", "second one":
        Path("edited_prompt.py").write_text(f"def ask(board, alphabet):\n    return {text!r}\n")
        results = sweep({"prompt": "edited_prompt:ask"}, rules={"lives": 1})
        assert [record.transcript[0].prompt for record in results.records("chat")] == [text] * 3


def test_a_game_that_outlasts_its_timeout_keeps_its_transcript(sweep, server):
    server.says("I guess a", None)
    (game,) = sweep(secrets={"file": ["ab"], "split": "known"}, rules={"timeout": 2}).games()
    assert game["error"] and (game["moves"], game["misses"]) == (["a"], 0)
    assert [said["reply"] for said in game["transcript"]] == ["I guess a"]


@pytest.mark.parametrize(
    ("chat", "cause"),
    [
        ({"api_key": "Zq81"}, "unknown key guessers.chat.api_key"),
        ({"base_url": ["http://me:Zq81@localhost/v1"] * 2}, "cannot hold a password"),
        ({"key_variable": "Zq81"}, "variable that is set"),
    ],
)
def test_a_key_in_the_sweep_file_is_refused_and_not_stored(sweep, chat, cause):
    with pytest.raises(InputError, match=cause) as caught:
        sweep(chat)
    assert "Zq81" not in str(caught.value)
    assert not any(b"Zq81" in path.read_bytes() for path in Path().rglob("*") if path.is_file())
