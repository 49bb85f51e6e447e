import pickle

import pytest

import lmsolve
from lmsolve import InputError
from lmsolve.languages import choose, fold, is_vowel, spell, table
from lmsolve.text import is_letter, normalise


@pytest.mark.parametrize(
    ("code", "typed", "played"),
    [
        ("es", "Canción AÑO pingüino", "cancion año pinguino"),
        ("es", "an\u0303o", "año"),
        ("de", "Straße STRAẞE Über Café", "strasse strasse über cafe"),
        ("fr", "Œuvre garçon l’été", "oeuvre garcon l'ete"),
        ("ca", "col·legi plaça", "collegi plaça"),
        ("tr", "IŞIK İNCİR I\u0307Z kâğıt", "ışık incir iz kağıt"),
        ("el", "ΟΔΌΣ οδός προϊόν", "οδοσ οδοσ προιον"),
        ("he", "שָׁלוֹם מלך", "שלומ מלכ"),
        ("ar", "أَحْمَد إلى كتـاب", "احمد الي كتاب"),
        ("fa", "كتاب\u200cهاي", "کتابهای"),
        ("ru", "Ёжик ЙОД за\u0301мок", "ежик йод замок"),
        ("uk", "Їжак м’яч", "їжак м'яч"),
        ("ro", "Ştiinţă", "știință"),
        ("sr", "Љубав ǅep", "ljubav džep"),
        ("vi", "Tiếng Việt đường", "tiêng viêt đương"),
        ("hi", "ज़रूर पक्षी", "जरूर पक्षी"),
        ("ko", "한글 닭", "ㅎㅏㄴㄱㅡㄹ ㄷㅏㄹㄱ"),
    ],
)
def test_a_text_is_played_in_its_language_s_letters(code, typed, played):
    alphabet = choose(code).alphabet
    assert spell(typed, alphabet) == played == spell(played, alphabet)


@pytest.mark.parametrize("language", table().values(), ids=table())
def test_each_row_of_the_table_is_sound(language):
    letters, alphabet = language.letters, language.alphabet
    assert len(set(letters)) == len(letters) and all(map(is_letter, letters))
    assert set(language.given) < set(letters)
    assert {c for c in letters if is_vowel(c, alphabet)} == set(language.vowels)
    assert set("".join(language.folds.values())) <= {*letters, "'"}
    assert all(normalise(c) == c == fold(language.upper(c), alphabet) for c in letters)


def test_vowels_are_the_language_s_own():
    assert [is_vowel("y", choose(code).alphabet) for code in ("fr", "es")] == [True, False]
    assert [is_vowel("ъ", choose(code).alphabet) for code in ("bg", "ru")] == [True, False]
    assert list(filter(is_vowel, "ayéñωйие")) == list("aéωие")


def test_a_plain_string_of_letters_is_an_alphabet_too():
    assert spell("Œuvre, café", "acefouvr") == "oeuvre, cafe"
    assert spell("Año", "aoñ") == spell("Año", "") == "año"
    assert fold("привет é", "e") == "привет e"
    with pytest.raises(InputError, match="no such letters: q"):
        spell("aq", choose("tr").alphabet)


def test_turkish_capitals_are_recognised_with_no_language_named():
    turkish, english = "IŞIK İNCİR KAPI", "I think it is in İstanbul, in Asia"
    assert choose(text=turkish).lower(turkish) == "ışık incir kapı"
    assert choose(text=english).lower(english).startswith("i think it is in istanbul")
    assert choose("en", text=turkish).fold(turkish) == "isik incir kapi"


def test_a_language_is_named_by_code_or_name():
    assert choose("Spanish") == choose("ES") == table()["es"]
    assert choose("de", "ß").fold("Straße") == "straße"
    with pytest.raises(InputError, match=r"no language 'xx'; there are ar, .* vi"):
        choose("xx")


def test_a_model_carries_its_language(tmp_path):
    model = lmsolve.train(["IŞIK", "İNCİR", "KAPI", "kâğıt"], language="tr")
    assert sorted(model.vocabulary) == ["incir", "kapı", "kağıt", "ışık"]
    model.save(tmp_path / "tr.npz")
    for again in (lmsolve.load(tmp_path / "tr.npz"), pickle.loads(pickle.dumps(model))):
        assert again.info() == model.info() and again.info()["language"] == "tr"
        assert again.alphabet == table()["tr"].alphabet
        assert again.listed(["KAPI", "KAPİ"]) == [True, False]
        assert again.letters.scores(["KAPI"]) == again.letters.scores(["kapı"])
    assert (model.info()["format"], lmsolve.train(["a"]).info()["format"]) == (3, 3)


def test_letters_to_keep_stand_in_for_a_language():
    model = lmsolve.train(["año", "canción"], letters="Ñ")
    assert sorted(model.vocabulary) == ["año", "cancion"]
    assert "kapı" in lmsolve.train(["KAPI"], letters="ı").vocabulary


def test_foreign_words_are_left_unlisted(caplog):
    model = lmsolve.train(["año", "sol", "да"], language="es")
    assert model.alphabet == table()["es"].alphabet and len(model.vocabulary) == 2
    assert "Spanish lacks their letters (а д)" in caplog.text
    with pytest.raises(InputError, match="most words have letters that Spanish lacks"):
        lmsolve.train(["да", "нет", "sol"], language="es")


def test_adapting_follows_the_language_of_the_base_or_else_of_the_corpus():
    turkish = lmsolve.train(["kapı"], language="tr")
    adapted = lmsolve.train(["KIZ"], base=turkish)
    assert adapted.language == turkish.language and "kız" in adapted.vocabulary
    spanish = lmsolve.train(["año"], base=lmsolve.train(["ano"]), language="es")
    assert spanish.listed(["año", "ano"]) == [True, True] and len(spanish.vocabulary) == 2
    with pytest.raises(InputError, match="the base is Turkish, and the corpus Spanish"):
        lmsolve.train(["año"], base=turkish, language="es")


@pytest.mark.parametrize(
    ("code", "secret", "played", "letter"),
    [
        ("es", "Canción", "cancion", "o"),
        ("es", "AÑO", "año", "ñ"),
        ("tr", "IŞIK", "ışık", "ı"),
        ("el", "ΣΟΦΌΣ", "σοφοσ", "σ"),
    ],
)
def test_one_call_shows_every_form_of_a_letter(code, secret, played, letter):
    model = lmsolve.train([secret], language=code)
    record = lmsolve.play(secret, lmsolve.EntropyGuesser(model, confidence=None))
    assert record.won and record.secret == played
    assert sorted(move.guess for move in record.moves) == sorted(set(played))
    assert letter in played
