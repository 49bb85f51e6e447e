"""The search and generate commands, with the course presets and the picture."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

PUZZLE = "Farm\n\nC A T S\nO X O .\nW E D A\n\ncow, ox, cats, bed, llama\n"
REPORT = """\
Farm

Rows and columns count from 1, from the top left.
Word  Row  Column  Direction  Ends at
cow   1    1       S          3, 1
ox    2    1       E          2, 2
ox    2    3       W          2, 2
cats  1    1       E          1, 4

C A T S
O X O
W . . .

Found 3 of 5 words, in 4 places.
ox occurs twice.
bed is missing. The nearest is wed, at row 3, column 1, going E.
llama is missing.
"""


@pytest.fixture
def run(command):
    Path("puzzle.txt").write_text(PUZZLE)
    return lambda line, stdin="": command(*shlex.split(line), typed=stdin)


def test_a_file_or_standard_input_gives_the_report(run):
    assert run("search puzzle.txt") == run("search", PUZZLE) == (0, REPORT, "")


def test_a_terminal_sees_every_letter_and_the_words_in_colour():
    from lmsolve import parse_puzzle
    from lmsolve.grids import report, solving

    lines = report.as_text(solving.solve(parse_puzzle(PUZZLE)), 20, colour=True)
    assert any(line.startswith("\x1b[1;32mW\x1b[0m \x1b[2mE\x1b[0m") for line in lines)


def test_json_has_the_fields_of_the_python_objects(run):
    _, out, err = run("search puzzle.txt --json --limit 1 --paths E,W,S")
    result = json.loads(out)
    assert result["matches"][1] == {"word": "ox", "cells": [[1, 0], [1, 1]], "direction": "E"}
    assert (result["count"], result["missing"]) == (4, ["bed", "llama"])
    assert result["repeated"] == {"ox": 2} and result["nearest"]["bed"]["word"] == "wed"
    assert "listing 3 of 4" in err


def test_a_repetitive_grid_gives_the_count_and_the_first_matches(run):
    _, out, _ = run("search", ("a" * 200 + "\n") * 200 + "\naaaa\n")
    assert "aaaa occurs 156,418 times" in out and len(out.splitlines()) < 30


def test_a_list_needs_no_compiler_and_no_model(run):
    script = (
        "import atexit, sys; from lmsolve.cli import main;"
        "atexit.register(lambda: print({'numba', 'lmsolve.lm'} & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", script, "search", "puzzle.txt", "--svg", "out.svg"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == REPORT + "set()\n"


def test_users_text_stays_text(run):
    Path("words.txt").write_text("<b>\n=1+1\n\x1b[31mcat\n</text>&\nox")
    _, out, _ = run("search --words words.txt --svg out.svg", "<b>[red] & \x07\n\n1 1 B\nO X 1")
    assert "\x1b" not in out and "\x07" not in out and out.startswith("<b>[red] & \\x07\n")
    picture = ElementTree.parse("out.svg").getroot()
    texts = [node.text for node in picture.findall(".//{*}text")]
    assert {"<b>[red] & \\x07", "<b>", "</text>& (missing)", "O"} <= set(texts)
    assert {node.text for node in picture.findall(".//{*}path/{*}title")} >= {"<b>", "ox"}


def test_a_generated_puzzle_is_read_back_and_matches_its_key(run):
    make = "generate tiger,horse 'sea lion' answer --size 7x9 --seed 5"
    _, puzzle, _ = run(make)
    made, solved = json.loads(run(f"{make} --json")[1]), json.loads(run("search --json", puzzle)[1])
    assert made["matches"] == solved["matches"] and len(made["grid"]) == 7
    assert [match["word"] for match in made["matches"]] == ["tiger", "horse", "sea lion", "answer"]
    assert puzzle == run(f"{make} --key key.txt")[1] + "\n" + Path("key.txt").read_text()


def test_a_message_and_a_grid_with_no_list(run):
    _, puzzle, _ = run("generate --words - --message 'you found it' --size 9", "elephant\nmountain")
    assert run("search --message", puzzle)[1].endswith("Message: you found it\n")
    _, out, err = run("search --json", puzzle.partition("Words")[0])
    result = json.loads(out)
    assert {match["word"] for match in result["matches"][:2]} == {"elephant", "mountain"}
    assert result["chances"][0] < 1e-6 and "no word list" in err
    assert "By chance" in run("search", puzzle.partition("Words")[0])[1]


@pytest.mark.parametrize("form", ["", "--json"])
@pytest.mark.parametrize("words", ["tiger horse WRAP", "पक्षी विद्या", "kız kir --language tr"])
def test_a_wrapping_puzzle_is_read_back_with_its_title(run, form, words):
    make = f"generate {words} --size 6 --wrap --title 'Round and round'"
    made = json.loads(run(f"{make} --json")[1])
    solved = json.loads(run("search --json", run(f"{make} {form}")[1])[1])
    assert solved.items() <= made.items() and solved["wrap"]
    assert solved["title"] == "Round and round"


def test_an_option_overrules_what_the_file_says_of_wrapping(run):
    text = "3 3\nWLO\nXYZ\nJKM\nWRAP\n1\nOWL\n"
    assert "OWL   1    3       E          1, 2" in run("search --svg out.svg", text)[1]
    ring = ElementTree.parse("out.svg").find(".//{*}mask/{*}path").get("d")
    assert ring == "M64 0 l32 0 M-32 0 L0 0 L32 0 h0.01"  # off the right, and in from the left
    assert "OWL is missing" in run("search --no-wrap", text)[1]
    assert "Found 1 of 1" in run("search --wrap", text.replace("WRAP", "NO_WRAP"))[1]


def test_the_handout_has_the_puzzle_and_then_its_key(run):
    _, out, _ = run("generate tiger '<b>ox' --title 'A & <i>' --paths E --html out.html --json")
    html = Path("out.html").read_text()
    body = ElementTree.fromstring(f"<body>{html[html.index('<section') : -len('</html> ')]}</body>")
    for page, note, rings in zip(body, ["Words run →\ufe0e", "Answer key"], [0, 2], strict=True):
        assert (page.findtext("h1"), page.findtext("p")) == ("A & <i>", note)
        assert [item.text for item in page.iter("li")] == ["tiger", "<b>ox"]
        letters = [text.text for text in page.findall(".//{*}text")]
        assert "".join(letters) == "".join(json.loads(out)["grid"])
        assert len(page.findall(".//{*}mask")) == rings
    assert len({text.get("fill") for text in body[0].findall(".//{*}text")}) == 1


@pytest.mark.parametrize(
    "line",
    ["search puzzle.txt --svg", "generate ox --svg", "generate ox --key", "generate ox --html"],
)
def test_only_a_file_of_the_same_kind_is_replaced_unforced(run, line):
    mine = Path("mine.txt")
    mine.write_text("Answer key to my own <html> puzzle")
    status, out, err = run(f"{line} mine.txt")
    assert (status, out) == (1, "") and "--force" in err and "my own" in mine.read_text()
    assert run(f"{line} mine.txt --force")[0] == run(f"{line} mine.txt")[0] == 0
    assert "my own" not in mine.read_text()


def test_boggle_and_a_model_by_name(run):
    board = "sers\npatg\nline\nsers\n"
    out = run("search --paths snake8 --shortest 9 --model english --json", board)[1]
    words = [match["word"] for match in json.loads(out)["matches"]]
    assert "strangers" in words and min(map(len, words)) == 9 and len(set(words)) == len(words)


def test_a_table_of_words_takes_a_column(run, caplog):
    caplog.set_level("INFO", "lmsolve")
    Path("words.csv").write_text("English,Latin\ncow,vacca\nox,bos\n")
    assert "Found 2 of 2" in run("search puzzle.txt --words words.csv --column English")[1]
    assert "read words.csv; a table parted by commas, words from 'English'" in caplog.text


def test_cs190m(run):
    assert run("search --preset cs190m", "3 4 catx\noxox\twecx 5 cat cow cxc tac x") == (
        0,
        "Word                Start       Orientation\n"
        "cat                 (0,0)       HORIZONTAL\n"
        "cow                 (0,0)       VERTICAL\n"
        "cxc                 (0,0)       DIAGONAL\n"
        "tac                 -           UNKNOWN\n"
        "x                   (0,3)       HORIZONTAL\n",
        "",
    )


def test_co1401_and_its_filtered_grid(run):
    Path("grid.txt").write_text("Zgodq\nhezyk\nZnzaz\n")
    Path("words.txt").write_text("dog\nhen\nyak\nzen\n")
    command = "search --preset co1401 grid.txt --words words.txt"
    report = (
        '"dog", Found, line 1, location 3\n"hen", Found, line 2, location 0\n'
        '"yak", Not Found\n"zen", Found, line 2, location 2\n'
    )
    filtered = Path("gridFiltered.txt")
    assert run(command) == run(command) == (0, report, "")
    assert filtered.read_bytes() == b"Z...q\n...yk\nZ.zaz\n"
    filtered.write_text("mine")
    assert "left alone" in run(command)[2] and filtered.read_text() == "mine"
    assert "--force" in run(f"{command} --filtered {filtered}")[2]
    assert filtered.read_text() == "mine"
    assert run(f"{command} --filtered {filtered} --force") == (0, report, "")
    filtered.write_text("Zgodq\n...yk\nZnzaz\n")  # by other words
    assert run(f"{command} --filtered {filtered}") == (0, report, "")
    assert filtered.read_bytes() == b"Z...q\n...yk\nZ.zaz\n"
    one_row = run("search --preset co1401 --words words.txt", "xdogx\n\n")
    assert one_row[1].startswith('"dog", Found, location 1\n')


@pytest.mark.parametrize(
    ("line", "stdin", "message"),
    [
        ("search nowhere.txt", "", "nowhere.txt"),
        ("search", "", "no grid"),
        ("search --words -", "", "both"),
        ("search puzzle.txt --words -", "\n", "no words"),
        ("search puzzle.txt --paths zigzag", "", "lmsolve: unknown paths 'zigzag'"),
        ("search puzzle.txt --svg puzzle.txt", "", "is an input"),
        ("search puzzle.txt --svg nowhere/out.svg", "", "nowhere"),
        ("search puzzle.txt --filtered out.txt", "", "co1401"),
        ("search --preset co1401 puzzle.txt", "", "--words"),
        ("search --preset co1401 --words puzzle.txt --filtered puzzle.txt", "ab", "is an input"),
        ("search --preset cs190m --json", "", "preset"),
        ("search --preset cs190m", "2 2 ab", "number of words"),
        ("search --preset cs190m", "1 3 ab 1 a", "3 columns"),
        ("search puzzle.txt --model klingon", "", "english"),
        ("search puzzle.txt --language klingon", "", "lmsolve: there is no language"),
        ("search puzzle.txt --shortest 4", "", "no word list"),
        ("generate", "", "no words"),
        ("generate cat --size big", "", "10x15"),
        ("generate cat --key out --svg ./out", "", "same file"),
        ("generate --words puzzle.txt --key puzzle.txt", "", "is an input"),
    ],
)
def test_bad_input_gets_one_line(run, line, stdin, message):
    status, _, err = run(line, stdin)
    assert status == 1 and message in err and err.count("\n") == 1
    assert Path("puzzle.txt").read_text() == PUZZLE
