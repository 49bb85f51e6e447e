import json
from pathlib import Path

import pytest

import lmsolve


def answers(run, *arguments):
    status, out, err = run("fill", *arguments, "--json")
    assert status == 0, err
    return [answer["text"] for answer in json.loads(out)["answers"]]


def test_the_table_has_the_beliefs_figures(run, english):
    status, out, _ = run("fill", "c[ao]t", "_og", "-k", "2")
    best = lmsolve.Posterior(english, lmsolve.Fragment("c[ao]t _og")).answers(2)
    assert (status, out) == (0, "chance  answer\n" + "".join(f"{p:6.1%}  {t}\n" for t, p in best))


def test_options_spare_the_patterns(run):
    assert answers(run, "#WheelOfFortune", "--joined")[0] == "wheel of fortune"
    assert answers(run, "whl f frtn", "--dropped", "aeiou")[0] == "wheel of fortune"
    assert answers(run, "_o_ _og", "--category", "Food & Drink")[0] == "hot dog"
    assert answers(run, "a__", "-w", "words.txt") == ["aha", "ant", "are"]
    Path("menu.txt").write_text("Hot dog!\nhot tub\n")
    assert answers(run, "h.*g", "-w", "menu.txt") == ["hot dog!"]


def test_a_file_in_place_of_a_pattern_is_noticed(run):
    assert "--file reads" in run("fill", "words.txt")[2]


def test_squares(run):
    _, out, _ = run("fill", "beea__", "--joined", "--squares", "-w", "words.txt")
    rows = [line.split() for line in out.split("letters\n")[1].splitlines()]
    assert rows[2] == ["3", "100%", "e", "100%"]
    assert rows[4] == ["5", "0%", "h", "33.3%", "n", "33.3%", "r", "33.3%"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bad_line_costs_only_itself(run, encoding):
    Path("tags.txt").write_bytes("#HotDog\r\n\r\n  c[at\r\n#cafélatte \r\n".encode(encoding))
    status, out, err = run("fill", "-f", "tags.txt", "--joined", "-k", "1")
    assert status == 1 and "tags.txt, line 3: the pattern 'c[at' is malformed" in err
    assert out.startswith("#HotDog\nchance") and "  cafe latte\n" in out
    results = json.loads(run("fill", "-f", "tags.txt", "--joined", "--json")[1])
    assert [(r["line"], "error" in r) for r in results] == [(1, False), (3, True), (4, False)]
    assert "  hot dog\n" in run("fill", "-f", "-", typed="h_t dog\n")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mot*"], "write (t)*. For any run of letters, write _*"),
        (["c?t"], "For any one letter, write _"),
        (["is it a c_t?"], "question mark can be left out"),
        (["a * day"], "write _*"),
        (["a ? day"], "For any one letter, write _"),
        (["हिन्दी*"], "write _*"),
        (["$5 off"], "dollar sign"),
        (["*ing"], "written _*"),
        (["привет"], "no such letters"),
        (["c_+", "--squares"], "differ in length"),
        ([], "give a pattern"),
        (["cat", "-f", "words.txt"], "give a pattern"),
        (["-f", "missing.txt"], "No such file"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, cause):
    status, out, err = run("fill", *arguments)
    assert (status, out) == (1, "") and cause in err and err.count("\n") == 1
