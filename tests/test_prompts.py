import pytest
from hypothesis import given
from hypothesis import strategies as st

from clairvoix import UserError
from clairvoix.lang.language import load_language
from clairvoix.lang.lexicon import Lexicon
from clairvoix.lang.prompt import make_prompt

ENGLISH, FRENCH = Lexicon(load_language("en")), Lexicon(load_language("fr"))


def words(text, lexicon=ENGLISH):
    return [entry.word for entry in make_prompt(text, lexicon)]


def spoken(text, position=0, lexicon=ENGLISH):
    return {" ".join(phones) for phones in make_prompt(text, lexicon)[position].pronunciations}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Please,” call—STELLA!", ["please", "call", "stella"]),
        ("don’t re-read 'it'", ["don't", "re", "read", "it"]),
        ("the 3rd of 21", ["the", "third", "of", "twenty", "one"]),
        ("Mr. Smith & Mrs Jones", ["mister", "smith", "and", "missus", "jones"]),
        ("cafe\u0301\u00a0time\r\n", ["café", "time"]),
        ("2.5%", ["two", "point", "five", "percent"]),
    ],
)
def test_english_is_read_as_people_write_it(text, expected):
    assert words(text) == expected


def test_a_year_has_both_readings():
    readings = spoken("1984")
    assert "N AY N T IY N EY T IY F AO R" in readings
    assert any(reading.startswith("W AH N TH AW") for reading in readings)


def test_braces_fix_a_pronunciation_and_keep_equal_phones_apart():
    assert spoken("zunnek{Z AH1 N N EH0 K}") == {"Z AH N N EH K"}


def test_an_unknown_word_is_guessed_and_listed():
    lexicon = Lexicon(ENGLISH.language)
    assert spoken("the blick", 1, lexicon) == {"B L IH K"}
    assert spoken("frabbish", 0, lexicon) == {"F R AE B IH SH"}
    assert "frabbish" in lexicon.guessed
    assert "the" not in lexicon.guessed


def test_the_users_lexicon_wins(tmp_path):
    (tmp_path / "own.txt").write_text("\ufeffTOMATO\tT AH0 M AA1 T OW2\r\n\r\n")
    assert spoken("tomato", 0, Lexicon(ENGLISH.language, tmp_path / "own.txt")) == {
        "T AH M AA T OW"
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("...", "no words"),
        ("cat{K AE TT}", "unknown English phone 'TT'"),
        ("cat{K AE T", "braces"),
        ("привет", "alphabet"),
        ("Il est dans la maison avec les enfants", "in French"),
        ("word " * 30_001, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_prompt_that_cannot_be_used_names_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        make_prompt(text, ENGLISH)


@given(
    st.text(max_size=30) | st.text("ab1 0.,{}$%'-é\0", max_size=20),
    st.sampled_from([ENGLISH, FRENCH]),
)
def test_any_text_gives_known_phones_or_a_message(text, lexicon):
    try:
        prompt = make_prompt(text, lexicon)
    except UserError:
        return
    for entry in prompt:
        assert entry.pronunciations
        assert all(
            phones and set(phones) <= set(lexicon.language.kinds) for phones in entry.pronunciations
        )
