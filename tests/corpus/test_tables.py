"""Counts and tables, as scripts and spreadsheets save them."""

import csv
import random

import pytest

from lmsolve import InputError, corpus, files

COUNTS = ("counts", {"polish": 8, "word": 1500, "cat": 2})
PUZZLES = (
    "phrases",
    {("ready set go", "phrase"): 1, ("fish and chips", "food and drink"): 1, "route #": 1},
)


@pytest.mark.parametrize("name", ["counts.txt", "counts.csv"])
@pytest.mark.parametrize("header", ["", "word{}count\n", "Title\n\nWords{}Frequency\n"])
@pytest.mark.parametrize("delimiter", ["\t", " ", "   ", ",", ", ", ";", "|"])
def test_counts_add_up(records, saved, name, header, delimiter):
    lines = header + "Polish{}3\nword{}1500\n\npolish{}5\ncat{}2\n"
    assert records(saved(lines.replace("{}", delimiter), name)) == COUNTS


@pytest.mark.parametrize(
    "contents",
    [
        "      8 polish\n   1500 word\n      2 cat\n",
        "Wort;Anzahl\npolish;8,0\nword;1.500,0\ncat;2,0\n",
        'word,count\npolish,8\nword,"1,500"\ncat,2\n',
        "polish\t8\nword\t1 500\ncat\t2e0\n",
        ",word,count\n0,polish,8\n1,word,1500\n2,cat,2\n",
        "1\tword\t1500\n2\tpolish\t8\n3\tcat\t2\n",
        '"\t90\npolish\t8\nword\t1500\n"\t4\ncat\t2\nnever\t0\n',
        "word,count\npolish,8\nword,count\nword,1500\n,,77\ncat,2\nTotal,1510\n",
    ],
)
def test_other_ways_to_write_counts(records, saved, contents):
    assert records(saved(contents)) == COUNTS


@pytest.mark.parametrize(
    "lines",
    ["1. cat\n2. dog\n", "1.0\tcat\n2.0\tdog\n", "1\tcat\n2\tdog\n", "id,word\n7,cat\n9,dog"],
)
def test_numbering_is_no_count(records, saved, lines):
    assert records(saved(lines)) == ("words", {"cat": 1, "dog": 1})


def test_a_number_among_phrases_is_no_count(records):
    assert records(["route 66", "open road"]) == ("phrases", {"route #": 1, "open road": 1})
    assert records(["route 66"], kind="phrases") == ("phrases", {"route #": 1})
    with pytest.raises(InputError, match="line 10: no count"):
        records([*(f"{letter} 3" for letter in "abcdefghi"), "j"])


@pytest.mark.parametrize(
    "contents",
    [
        'phrase,category\n"Ready, set, go",Phrase\nFish & chips,Food & Drink\nRoute 66,\n',
        "Puzzles of 2013,,\n,,\nCategory,Puzzle,Date\nPHRASE,READY SET GO,9/16/13\n"
        'Food and Drink,"FISH &\nCHIPS",9/17/13\n,ROUTE 66,9/18/13\n,,\n',
        "sep=;\nPuzzle;Category\nReady, set, go;Phrase\nFish, & chips;Food & Drink\nRoute, 66",
        "Title\tCategory\nReady, set, go\tPhrase\nFish & chips\tFood &amp; Drink\nRoute 66\t\n",
    ],
)
@pytest.mark.parametrize("name", ["puzzles.csv", "puzzles.txt"])
def test_columns_are_read_by_name(records, saved, contents, name):
    assert records(saved(contents, name)) == PUZZLES


def test_a_phrase_with_a_comma_is_no_header(records):
    assert records(["a cat", "question, answer"])[1] == {"a cat": 1, "question answer": 1}


def test_a_single_column_loses_its_header_and_nothing_else(records, saved):
    phrases = 'Phrase\n"Ready, set, go"\nhello, world\n'
    assert records(saved(phrases, "a.csv"))[1] == {"ready set go": 1, "hello world": 1}
    assert len(records(saved("cat\ndog\nanswer\nyak\n", "b.csv"))[1]) == 4
    assert len(records(saved("word\ncat\n", "c.txt"))[1]) == 2


@pytest.mark.parametrize("first", ["Left,Right", "Puzzle,Answer", "A BIRD,Phrase\nA BEE,Phrase"])
def test_an_unclear_text_column_is_asked_for(records, saved, first):
    path = saved(f"{first}\nbig cat,small dog\n", "pets.csv")
    left, right = first.splitlines()[0].split(",")
    with pytest.raises(InputError, match=f"pets.csv: .* --column: 1 '{left}', 2 '{right}'"):
        corpus.read(path)
    assert "small dog" in records(path, column="2")[1]


@pytest.mark.parametrize("place", range(5))
@pytest.mark.parametrize(
    ("name", "row", "column"),
    [("a.txt", "{}: {}", None), ("a.csv", "{},{},,", None), ("a.csv", "Monday,{},{},No", 3)],
)
def test_the_category_phrase_is_no_header(saved, name, row, column, place):
    rows = [("Food", f"plum {each}") for each in "abcd"]
    rows.insert(place, ("Phrase", "good luck"))
    path = saved("\n".join(row.format(*cells) for cells in rows), name)
    assert corpus.read(path, column=column).texts() == sorted(text for _, text in rows)


@pytest.mark.parametrize(
    "lines",
    [
        "word,,\ncat,,\ndog,,\n",
        "My list,,\n,,\nword,,\ncat,,\ndog,,\n",
        '"","x"\n"1","cat"\n"2","dog"\n',
        "Word,Notes\ncat\ndog\n",
    ],
)
def test_headers_above_one_column(records, saved, lines):
    assert records(saved(lines, "a.csv")) == ("words", {"cat": 1, "dog": 1})


@pytest.mark.parametrize(
    "lines", ["word,value\ncat,7\ndog,3\n", "phrase,times\na cat,7\na dog,3\n"]
)
def test_numbers_under_an_unknown_name_are_asked_about(saved, lines):
    with pytest.raises(InputError, match="--weight-column"):
        corpus.read(saved(lines, "a.csv"))
    assert corpus.read(saved(lines, "a.csv"), weight_column=2).weights.tolist() == [7, 3]


@pytest.mark.parametrize(
    ("lines", "column", "right"),
    [
        ("plum jam\nold mill\n", 1, ["old mill", "plum jam"]),
        ("ran run\nate eat\n", 2, ["eat", "run"]),
        ("HERON a wading bird\nOWL a bird\n", 1, ["heron", "owl"]),
        ("old mill lane\nthe town hall\n", 1, ["old mill lane", "the town hall"]),
        ("heron NOUN\nwade VERB\n", 1, ["heron", "wade"]),
        ("heron noun big\nwade verb slow\n", 3, ["big", "slow"]),
    ],
)
def test_a_column_among_spaces(saved, lines, column, right):
    assert corpus.read(saved(lines), column=column).texts() == right


def test_a_word_above_figures_is_a_header(records, saved):
    path = saved("sana,määrä\nkissa,7\nkoira,3\n")
    assert records(path, weight_column="määrä") == ("counts", {"kissa": 7, "koira": 3})


def test_markup_is_left_out_of_phrases_too(records, saved):
    path = saved("phrase\n<i>old</i> mill\nfish &amp; chips\n", "a.csv")
    assert records(path) == ("phrases", {"old mill": 1, "fish and chips": 1})


def test_a_tab_in_a_few_lines_makes_no_table(records, saved):
    path = saved("old\tmill\nplum jam\nrye bread\n")
    assert records(path) == ("phrases", {"old mill": 1, "plum jam": 1, "rye bread": 1})


def test_a_column_that_parts_nothing_settles_nothing(saved):
    with pytest.raises(InputError, match="looks like records"):
        corpus.read(saved("heron/SM\nwren/S\n"), column=1)


def test_a_row_that_lacks_its_leading_count_is_not_dropped(saved):
    with pytest.raises(InputError, match="line 2: no count"):
        corpus.read(saved("500 heron\nwren\n30 owl\n20 tit\n10 jay\n"))


def test_a_column_is_picked_by_name(records, saved):
    path = saved("Left,Right\nbig cat,small dog\n", "pets.csv")
    assert records(path, column="right") == ("phrases", {"small dog": 1})
    with pytest.raises(InputError, match="no column 'middle'"):
        corpus.read(path, column="middle")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("word,count\ncat,3\ndog,n/a\n", "line 3: 'n/a' is not a count"),
        ("word,count\ncat,3\ndog,-2\n", "line 3: '-2' is not a count"),
        ("word,count\ncat,3\ndog,\n", "line 3: no count"),
        ("word,count\ncat,1e999\n", "over the limit"),
        ("word;count\ncat;1.234\ndog;56\n", "line 2: 1.234 may be thousands or a decimal"),
        ("phrase,category\nready, set,Phrase\n", "line 2: more cells than columns"),
        ('phrase,category\na b,Thing\n"c d,Thing\ne f,Thing\n', "line 3: check the quotation"),
        ("word,count\n", "no letters"),
    ],
)
def test_a_bad_row_is_named(saved, contents, message):
    with pytest.raises(InputError, match=f"bad.csv.*{message}"):
        corpus.read(saved(contents, "bad.csv"))


def test_numbers_that_may_be_weights_are_asked_about(records, saved):
    path = saved("cat,50,7\ndog,30,9\n", "a.csv")
    with pytest.raises(InputError, match=r"--weight-column \(or none\): 1 'cat', 2 '50', 3 '7'"):
        corpus.read(path)
    assert records(path, weight_column=3) == ("counts", {"cat": 7, "dog": 9})
    assert records(path, weight_column="none") == ("words", {"cat": 1, "dog": 1})


def test_rows_and_texts_come_as_typed_and_in_order(saved):
    table = saved("Aired\nPuzzle,Topic,Date\nZ z,Thing,1/2/13\n,Thing,\nA a\nZ z,,1/3/13", "a.csv")
    rows = [(row["phrase"], row["category"], row["date"]) for row in corpus.rows(table)]
    assert rows == [("Z z", "Thing", "1/2/13"), ("A a", "", ""), ("Z z", "", "1/3/13")]
    assert list(corpus.texts(saved("Route 66\n\nTo the Moon\n"))) == ["Route 66", "To the Moon"]


def test_csv_holds_no_formula():
    line = files.csv_row(["=1+1", " @a", "-b", 'say "c", d\ne', -1.5, True])
    assert next(csv.reader([line])) == ["'=1+1", "' @a", "'-b", 'say "c", d\ne', "-1.5", "True"]


def test_any_jumble_is_read_or_refused(saved):
    pieces = [
        *',,;\t\t|""  \n\n\n\n.',
        *["word", "count", "phrase", "category", "total", "cat", "1", "2", "1.234", "²", "é"],
    ]
    draw, read = random.Random(0), 0
    for _ in range(600):
        contents = "".join(draw.choices(pieces, k=draw.randrange(25)))
        path = saved(contents, draw.choice(["a.csv", "a.txt"]))
        kind, column = draw.choice([None, *corpus.KINDS]), draw.choice([None, None, "2", "cat"])
        try:
            found = corpus.read(path, kind=kind, column=column)
        except InputError as error:
            assert path.name in str(error)
        else:
            read += 1
            assert found.words and found.weights.min() > 0
            assert found.offsets[-1] == len(found.tokens)
    assert read > 150


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("category,id,count", "{kind},a{i}x,3"),
        ("category,uuid", "{kind},9f{i}e"),
        ("category,link", "{kind},https://example.org/{letter}"),
        ("category,round", "{kind},bonus"),
        ("id,difficulty,count", "{i},{kind},3"),
        ("category", "{kind}"),
    ],
)
def test_a_table_that_lacks_its_text_is_refused(saved, header, row):
    kinds = enumerate(["easy", "hard"] * 3)
    rows = [row.format(i=i, kind=kind, letter="uvwxyz"[i]) for i, kind in kinds]
    path = saved("\n".join([header, *rows]), "puzzles.csv")
    with pytest.raises(InputError, match="no column is clearly the text"):
        corpus.read(path)
    assert corpus.read(path, column=2 if header.startswith("id") else 1).words


@pytest.mark.parametrize("name", ["sentences.txt", "sentences.csv"])
@pytest.mark.parametrize("mark", [";", ",", "; ", ", "])
def test_only_the_first_mark_parts_a_sentence_from_its_number(records, saved, name, mark):
    said = ["Well, it was late, and we left; all did", "Yes; go on, then", "Go home", "A, b; c; d"]
    numbered = "".join(f"{i}{mark}{line}\n" for i, line in enumerate(said, 1))
    assert records(saved(numbered, name)) == records(said, kind="phrases")


def test_a_number_needs_no_space_after_its_stop(records, saved):
    assert records(saved("1.Go home\n2)Sit down\n")) == ("phrases", {"go home": 1, "sit down": 1})


def test_a_terminals_colours_are_no_letters(records, saved):
    assert records(saved("\x1b[01;31m\x1b[Kpolish\x1b[m\x1b[K,8\nword,1500\ncat,2\n")) == COUNTS


@pytest.mark.parametrize(
    "row", ["{i},{word},{count}", "{i},{word}, fruit", '{i},"{word}", "fruit"']
)
def test_a_numbered_table_is_no_numbered_prose(saved, row):
    words = ["apple", "plum", "cherry", "fig", "melon", "grape"]
    rows = [row.format(i=i, word=word, count=999 - 9 * i) for i, word in enumerate(words, 1)]
    assert set(corpus.read(saved("\n".join(rows), "ranked.csv")).words) == set(words)


def test_a_text_may_come_in_every_category(saved):
    words, kinds = ["apple", "plum", "cherry", "fig"], ["fruit", "food", "tree"]
    rows = [f"{word},{kind}" for word in words for kind in kinds]
    assert set(corpus.read(saved("\n".join(["item,category", *rows]), "i.csv")).words) == set(words)
