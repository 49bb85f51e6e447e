import pytest

from lmsolve.lm.categories import nearest


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("FOOD&DRINK", "food and drink"),
        ("Things", "things"),
        ("Showbiz", "show biz"),
        ("Events", "event"),
        ("occupations", "occupation"),
        ("Proper Names", "proper name"),
        ("80's Movie Title", "movie title"),
        ("80’s What Are You Wearing?", "what are you wearing"),
        ("80's Characters", "characters"),
        ("Fictional Place", "place"),
        ("TV Show Title", "tv title"),
        ("Book Title", "title"),
        ("Movies", "movie title"),
        ("Drinks", "food and drink"),
        ("kitchen", "in the kitchen"),
        ("Song Lyrics", None),
        ("Movie Quote", None),
        ("Title/Author", None),
        ("Same", None),
        ("Time", None),
        ("Non-living thing", None),
        ("the", None),
        ("?", None),
    ],
)
def test_the_english_model_finds_the_near_category(english, name, meant):
    assert english.category(name) == meant
    assert english.score("hot dog", name) == english.score("hot dog", meant)


def test_names_that_differ_in_what_tells_are_not_near():
    known = ["level 1", "level 2", "vitamin a", "glass", "city"]
    assert [nearest(name, known) for name in ("level 3", "level", "vitamin c")] == [""] * 3
    assert [nearest(name, known) for name in ("Glasses", "cities")] == ["glass", "city"]
