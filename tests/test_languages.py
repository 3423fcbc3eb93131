"""A new language is one data file."""

import numpy as np
import pytest
import yaml
from helpers import ROOT

from clairvoix import UserError
from clairvoix.interpret.ncd import find_detectors
from clairvoix.lang.language import load_language
from clairvoix.lang.lexicon import Lexicon
from clairvoix.lang.prompt import make_prompt

ITALIAN = ROOT / "docs/tutorial/italian.yaml"


@pytest.fixture
def italian(tmp_path):
    """The tutorial's language, with some of its keys replaced or, for None, left out."""

    def load(without_symbol=None, **changes):
        plain = yaml.safe_load(ITALIAN.read_text()) | changes
        plain["ipa"].pop(without_symbol, None)
        kept = {key: value for key, value in plain.items() if value is not None}
        (tmp_path / "own.yaml").write_text(yaml.safe_dump(kept))
        return load_language(tmp_path / "own.yaml")

    return load


def spoken(text, language):
    prompt = make_prompt(text, Lexicon(language))
    return [" ".join(word.pronunciations[0]) for word in prompt]


def test_a_geminate_is_not_its_single_consonant(italian):
    expected = ["f a t o", "f a tt o", "n o n o", "n o nn o", "k a r o", "k a rr o"]
    assert spoken("fato fatto nono nonno caro carro", italian()) == expected


def test_numbers_are_read_in_the_language(italian):
    assert spoken("7", italian()) == ["s e tt e"]


def test_a_language_without_length_ignores_its_mark():
    assert spoken("fleeb", load_language("en")) == ["F L IY B"]


def test_a_sound_that_the_table_lacks_is_named_and_never_dropped(italian):
    with pytest.raises(UserError, match="'auto' is /aʊto/, .* no 'ʊ'"):
        spoken("auto", italian(without_symbol="ʊ"))


def test_a_geminate_that_no_symbol_gives_is_an_error(italian):
    with pytest.raises(UserError, match="no entry of ipa gives the phone 'tt'"):
        italian(without_symbol="tː")


def test_a_language_may_lack_features(italian):
    language = italian(vowel_features=None)
    medians = np.zeros((len(language.classes), 1))
    medians[[language.classes.index(phone) for phone in ("m", "mm", "n", "nn", "gn")]] = 1
    detectors = find_detectors(medians, language, threshold=0.5)
    assert {d.kind for d in detectors} == {"consonant"}
    assert [d.name for d in detectors if d.neurons] == ["consonant [+nasal]"]


@pytest.mark.parametrize("changes", [{}, {"common_words": None}])
def test_words_shared_with_french_do_not_make_a_prompt_french(italian, changes):
    assert len(spoken("Il cane e la gatta", italian(**changes))) == 5


def test_every_fault_of_a_language_file_is_named_at_once(italian):
    with pytest.raises(UserError) as refusal:
        italian(
            vowel_features={"nasal": {"plus": "", "minus": "a"}, "x": {"plus": "p", "minus": "a"}},
            words={"ok": ["o kq"]},
            no_link="(h",
        )
    for cause in ("own.yaml", "nasal needs two sides", "feature x 'p'", "words 'kq'", "'(h'"):
        assert cause in str(refusal.value)
