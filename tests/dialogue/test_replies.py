import random

import pytest

import lmsolve
from lmsolve import Board, InputError, languages, read_reply
from lmsolve.dialogue.prompts import as_prompt

FRESH = Board("_____", lives=6)
LATER = Board("__ee_", missed="t", lives=5)

E = [
    *["e", "E", " e\n", "e.", "'e'", '"E"', "“e”", "**E**", "`e`", "(e)", "e!"],
    *["[e]", "[ E ]", "[[e]]", "['e']", "[Guess: e]", "**[E]**", "[e] [e]"],
    *[r"\boxed{e}", r"$\boxed{\text{E}}$", "\\[\n\\boxed{e}\n\\]", "<answer>e</answer>"],
    *['{"guess": "e"}', '```json\n{"letter": "E", "why": "commoner than t"}\n```'],
    *["I guess e", "I guess 'e'.", "I'll guess the letter E.", "My guess is **E**!", "Guess: e"],
    *["Let's try an E.", "Is there an e?", "I guess I will go with e", "The letter e."],
    *["I choose e because it is commoner than t.", "I think it's E", "E\n\nIt is a common one."],
    *["I guess e. The word is short.", "[e]\nThank", "Sure!\n[e]", "My next guess:\n\ne"],
    "Vowels are a good start, e.g. a or o. The commonest letter is e.",
    "The commonest first letter is s. But I guess e.",
    "I could guess t, but a vowel is safer. So I guess e.",
    "I won't guess q. I guess e.",
    "Either [a] or [o] might do, and [t] is common. On balance: [e]",
    "Let's try t. No, a vowel is better.\nFinal answer: e",
    "Since t is not in the word I guess [e]",
    "The board is [_ _ _ _ _], so I call e, please.",
    "I guess e, not t.",
    "<think>I guess a. Or [t]?</think>\n\ne",
    "so [t] perhaps</think>I guess e",
    "Elijo la letra [e].",
    *["E - a common letter", "E is my guess.", "Is it E?", "Does the word contain an E?"],
    *["Give me an E", "It is either a or e, I pick [e]", "[t] would be a bad guess. I guess e."],
    "I like [a], but no, [e]",
]
NOTHING = [
    *["", " \n", "?", "7", "ab", "cat", "[]", "[ab]", r"\boxed{}", "_ _ _ _ _", "wh__l"],
    *["e or t", "e, t", "e t", "e\nt", "[e] or [t]", "[e], [t]", "[e] [t]", "[e]\n[t]", "[e, t]"],
    *["I guess e or t", "I guess a or e", "I guess e, then t", "I guess 'e' and 'a'.", "e or [t]"],
    *["I guess e. I guess t.", "Maybe [a]. Or maybe [e].", "[e]. Or perhaps t.", "1. [e]\n2. [t]"],
    *["I guess a vowel.", "I think I need a hint.", "I am a language model.", "Let's try again."],
    *["I won't guess e.", "Not [e].", "I don't want to guess the letter e", "If I guess e, I lose"],
    *["I guess e. My move is [xyz]", "<think>I guess e", 'The word is "wheel" or "steel".'],
    *[
        "I guess [a] and maybe [e]",
        "I guess [a]. I guess [e].",
        "[a] vs [e]",
        "[e] is not my guess",
    ],
    *[
        "a e i o u",
        "Letters you may call: a b c d e",
        "I guess x-ray vision helps",
        "I guess it's over now",
    ],
]
WHEEL = [
    *["wheel", "WHEEL.", '"Wheel"', "[wheel]", r"\boxed{WHEEL}", "The word is wheel!"],
    *['I guess "wheel", as it fits.', "I guess wheel", "Answer: wheel", "It must turn.\n\nwheel"],
    *["W H E E L", "[w h e e l]", "Is it wheel?"],
    "It might be [steel], but t has missed, so [wheel]",
]


@pytest.mark.parametrize("reply", E)
def test_replies_that_call_a_letter(reply):
    assert read_reply(reply, FRESH) == "e"


@pytest.mark.parametrize("reply", NOTHING)
def test_replies_with_no_one_clear_move(reply):
    assert read_reply(reply, FRESH) is None


@pytest.mark.parametrize("reply", WHEEL)
def test_replies_that_answer(reply):
    assert read_reply(reply, LATER) == "wheel"


@pytest.mark.parametrize("letter", "aAiI")
@pytest.mark.parametrize(
    "form", ["{}", "I guess {}.", "I guess {} because it is a vowel", "I call the letter {} today"]
)
def test_letters_that_are_also_words(form, letter):
    assert read_reply(form.format(letter), FRESH) == letter.lower()


def test_a_letter_that_was_called_is_read_but_is_no_rival():
    assert read_reply("I guess e", LATER) == "e"
    assert read_reply("I guess l, to follow the e", LATER) == "l"
    assert read_reply("First came [t], and then [e]. I guess l.", LATER) == "l"


def test_phrases_take_the_boards_punctuation():
    board = Board.hide("Mr. O'Day, 2000!")
    assert read_reply("mr o'day 2000", board) == "mr. o'day, 2000!"
    assert read_reply("So: [Mr. O’Day, 1999]", board) == "mr. o'day, 1999!"
    assert read_reply("I guess e", Board("_ _____ _")) is None
    assert read_reply("[I guess e]", Board("_ _____ _")) == "i guess e"


def test_other_alphabets_and_hidden_symbols():
    turkish, german = languages.choose("tr").alphabet, languages.choose("de").alphabet
    assert read_reply("[I]", FRESH, turkish) == "ı"
    assert read_reply("Guess: Ж", FRESH) == "ж"
    assert read_reply("I guess É", FRESH, "abcde") == "e"
    assert read_reply("Straße", Board.hide(languages.fold("straße", german)), german)
    hidden = Board("_____", hidden="'")
    replies = ["'", "[']", "'e'", "don't"]
    assert [read_reply(reply, hidden) for reply in replies] == ["'", "'", "e", "don't"]


def test_any_text_gives_a_letter_an_answer_or_nothing():
    draw, pieces = random.Random(0), [*E, *NOTHING, *WHEEL, *"[]{}\\\0\ud800\n\r"]
    moves = {read_reply(" ".join(draw.choices(pieces, k=3)), LATER) for _ in range(500)}
    assert {len(move) for move in moves - {None}} == {1, 5} and None in moves


def test_the_prompt_tells_all_that_is_known():
    board = Board("_ _ee!", "tz", 3, "Animal\x1b", hidden="'", rejected=("a fee!",))
    assert lmsolve.prompt(board, "abetz").split("\n")[2:-1] == [
        "Category: Animal\\x1b",
        "Board: _  /  _ e e !",
        "Word lengths: 1, 4",
        "Missed letters: t z",
        "Wrong answers: a fee!",
        "Lives left: 3",
        "Letters you may call: a b '",
    ]


def test_templates_fill_only_their_own_fields():
    template = as_prompt(r'{board} ({lives}, not {missed}): \boxed{} or {"guess": "x"}')
    assert template(LATER, "") == r'_ _ e e _ (5, not t): \boxed{} or {"guess": "x"}'
    assert as_prompt("{rules}\n{state}\n{request}")(LATER, "") == lmsolve.prompt(LATER)
    assert as_prompt("lmsolve:prompt") is lmsolve.prompt
    for wrong, cause in [("Guess!", "must show the game"), (3, "template"), ("no:such", "import")]:
        with pytest.raises(InputError, match=cause):
            as_prompt(wrong)
