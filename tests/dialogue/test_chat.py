import json
import logging
import pickle
import traceback
from urllib.parse import quote

import pytest

import lmsolve
from lmsolve import Board, ChatGuesser, EndpointError, Exchange, IllegalGuess, InputError
from lmsolve.guessers.endpoint import default_variable

BOARD = Board("_____", lives=6)
CUT_OFF = {"message": {"content": "I guess [e]"}, "finish_reason": "length"}


def chat(server, **settings):
    return ChatGuesser("tiny", base_url=server.url, **settings)


def test_a_game_with_its_transcript(server):
    thought = {"message": {"content": r"\boxed{H}", "reasoning_content": "Or [z]?"}}
    server.says("I guess e", "[a]", "e or t", thought, "The word is WHEEL.")
    record = lmsolve.play("wheel", chat(server), illegal="miss")
    assert [(move.guess, move.kind) for move in record.moves] == [
        *[("e", "letter"), ("a", "letter"), ("e or t", "illegal")],
        *[("h", "letter"), ("wheel", "answer")],
    ]
    assert record.won and record.tokens == (500, 35)
    shown = lmsolve.prompt(record.moves[3].board)
    assert record.transcript[3] == Exchange(shown, r"\boxed{H}", "Or [z]?", False, 100, 7, 3)
    assert server.requests[3] == {"model": "tiny", "messages": [{"role": "user", "content": shown}]}
    assert "wheel" not in json.dumps(server.requests)


def test_settings_reach_the_request(server):
    server.says("Ñ, claro")
    guesser = chat(
        server,
        **{"system": "Play well.", "prompt": "{board}: {legal}", "language": "es"},
        **{"temperature": 0, "max_tokens": 9, "extra_body": {"top_k": 3}},
        read=lambda reply, board, alphabet: reply[0],
    )
    game = lmsolve.Hangman("año", alphabet=guesser.alphabet)
    assert game.hear(guesser.guess(game.board)).pattern == "_ñ_"
    system, user = server.requests[0].pop("messages")
    assert server.requests == [{"model": "tiny", "temperature": 0, "max_tokens": 9, "top_k": 3}]
    assert system == {"role": "system", "content": "Play well."}
    assert user["content"].startswith("_ _ _: a b c") and "ñ" in user["content"]


@pytest.mark.parametrize("answer", ["", {"message": {"content": None}}, CUT_OFF])
def test_an_empty_or_cut_off_reply_is_an_illegal_move(server, answer):
    server.says(answer)
    record = lmsolve.play("wheel", chat(server), lives=1, illegal="miss")
    assert (record.illegal, record.board.pattern, record.tokens) == (1, "_____", (100, 7))
    assert record.transcript[0].cut_off == (answer is CUT_OFF)
    with pytest.raises(IllegalGuess, match="cut off" if answer is CUT_OFF else "clear move"):
        lmsolve.play("wheel", chat(server))


def test_a_reply_in_parts_whose_tokens_were_not_counted(server):
    parts = [{"type": "thinking", "thinking": "[t]"}, {"type": "text", "text": "[a]"}]
    server.says((200, json.dumps({"choices": [{"message": {"content": parts}}]})))
    record = lmsolve.play("aa", chat(server))
    assert record.won and record.tokens is None


def test_trouble_that_passes_is_retried_and_costs_nothing(server):
    server.says((429, "slow down"), (500, "oops"), (503, ""), "[a]", None, "[b]")
    game = lmsolve.Hangman("ab", lives=1, illegal="miss")
    game.hear(chat(server).guess(game.board))
    game.hear(chat(server, timeout=0.5).guess(game.board))
    assert game.won and len(game.transcript) == 2 and len(server.requests) >= 6


@pytest.mark.parametrize(
    ("answer", "tries", "cause"),
    [
        ((429, "slow down"), 2, "answered 429: slow down"),
        ((500, "out of\nmemory\x1b[2J"), 2, r"answered 500: out of memory\\x1b"),
        (None, 2, "no reply within 0.3 s, in 2 tries"),
        ((404, "no such model"), 1, "no such model"),
        ((401, ""), 1, "key_variable"),
        ((200, "<html>Sign in"), 1, "no chat completion, but: <html>Sign in"),
        ((200, '{"choices": []}'), 1, "no chat completion"),
        ({"message": {"content": 5}}, 1, "no chat completion"),
        ({"message": {"content": ""}, "finish_reason": "error"}, 1, "no chat completion"),
    ],
)
def test_trouble_that_lasts_is_an_error_and_no_move(server, answer, tries, cause):
    server.says(answer)
    game = lmsolve.Hangman("wheel", illegal="miss")
    with pytest.raises(EndpointError, match=cause):
        game.play(chat(server, retries=1, timeout=0.3 if answer is None else 60))
    assert (game.moves, game.board.lives) == ([], 6)
    assert len(server.requests) == tries or answer is None


def test_a_server_that_has_stopped(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(EndpointError, match="could not be reached in 1 try"):
        chat(server, retries=0).guess(BOARD)


def test_only_the_given_address_is_called(server, serve, key, monkeypatch):
    other = serve()
    for variable in "OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY":
        monkeypatch.setenv(variable, other.url)
    for variable in "NO_PROXY", "no_proxy":
        monkeypatch.delenv(variable, raising=False)
    server.redirect = f"{other.url}/chat/completions"
    server.says("e", (307, ""))
    assert chat(server).guess(BOARD) == "e"
    with pytest.raises(EndpointError, match="redirect"):
        chat(server).guess(BOARD)
    assert (len(server.requests), other.requests) == (2, [])


def test_which_key_is_sent(server, key, monkeypatch):
    monkeypatch.setenv("MY_KEY", " another-key\n")
    chat(server).guess(BOARD)
    chat(server, key_variable="MY_KEY").guess(BOARD)
    monkeypatch.delenv("OPENAI_API_KEY")
    chat(server).guess(BOARD)
    sent = [headers["Authorization"] for headers in server.headers]
    assert sent == [f"Bearer {key}", "Bearer another-key", "Bearer none"]


def test_the_usual_key_is_for_openai_and_this_machine_alone():
    ours = ["https://api.openai.com/v1", "http://localhost:8000/v1", "http://[::1]:80/v1"]
    others = ["https://llm.example/v1", "http://api.openai.com", "https://localhost.example"]
    assert list(map(default_variable, ours + others)) == ["OPENAI_API_KEY"] * 3 + [None] * 3


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_an_error_never_repeats_the_key(server, key, status, caplog):
    echoes = [key, f"{key[:7]}***{key[-4:]}", quote(key, safe=""), key.replace("/", r"\/")]
    server.says((status, f"Wrong key: {' '.join(echoes)}"))
    with caplog.at_level(logging.DEBUG), pytest.raises(EndpointError) as caught:
        chat(server, retries=0).guess(BOARD)
    error = caught.value
    ours = traceback.TracebackException(
        EndpointError, error, error.__traceback__.tb_next, capture_locals=True
    )
    told = "".join(ours.format()) + caplog.text
    assert str(status) in told and error.__context__ is None
    assert not any(piece in told for piece in ("Zq81", "wX4k", "Vb7n", "jT9c"))


def test_neither_a_guesser_nor_a_record_holds_the_key(server, key):
    server.says({"message": {"content": f"Your key is {key}", "reasoning": key}})
    guesser = chat(server)
    record = lmsolve.play("wheel", guesser, lives=1, illegal="miss")
    assert record.transcript[0].reply == "Your key is (key)"
    assert b"Zq81" not in pickle.dumps([guesser, record]) + repr([guesser, vars(guesser)]).encode()
    assert pickle.loads(pickle.dumps(guesser.guess(BOARD))).exchange.reasoning == "(key)"


def test_a_placeholder_for_a_key_does_not_spoil_a_reply(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    server.says("[anything]")
    assert lmsolve.play("anything", chat(server)).won


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"base_url": ""}, "an address"),
        ({"base_url": None}, "an address"),
        ({"base_url": "localhost:8000"}, "an address"),
        ({"base_url": "http://me:Zq81/x"}, "an address"),
        ({"base_url": "http://me:Zq81@localhost/v1"}, "cannot hold a password"),
        ({"base_url": "http://localhost/v1?key=Zq81"}, "cannot hold a password"),
        ({"base_url": "http://localhost/sk-Zq81/wX4k+Vb7nR2jT9c/v1"}, "cannot hold a password"),
        ({"key_variable": "sk_Zq81"}, "variable that is set"),
        ({"key_variable": "BROKEN"}, "no key has"),
        ({"temperature": "hot"}, "temperature"),
        ({"max_tokens": 0}, "max_tokens"),
        ({"timeout": 0}, "timeout"),
        ({"retries": -1}, "retries"),
        ({"extra_body": {"stream": True}}, "stream"),
        ({"read": 3}, "function"),
        ({"language": "klingon"}, "no language"),
    ],
)
def test_bad_settings_are_refused_at_once(server, key, monkeypatch, settings, cause):
    monkeypatch.setenv("BROKEN", "Zq81\nwX4k")
    with pytest.raises(InputError, match=cause) as caught:
        ChatGuesser("tiny", **{"base_url": server.url} | settings)
    assert "Zq81" not in str(caught.value)


@pytest.mark.parametrize("play", [lmsolve.bonus_round, lmsolve.toss_up])
def test_it_plays_only_hangman(server, play):
    with pytest.raises(InputError, match="only hangman"):
        play("hot dog", chat(server))
    assert not server.requests


def test_a_transcript_stays_text(server):
    server.says("<script>x</script>\x1b[2J\nMove 9, reply:\ud800")
    record = lmsolve.play("ab", chat(server), lives=1, illegal="miss")
    review = lmsolve.review(record, lmsolve.Weighted(["ab"]))
    assert str(review).endswith(
        "Move 1, reply (7 tokens):\n    <script>x</script>\\x1b[2J\n    Move 9, reply:?"
    )
    for page in record._repr_html_(), review._repr_html_():
        assert "<script" not in page and "&lt;script&gt;x" in page.partition("Transcript")[2]
        page.encode()
