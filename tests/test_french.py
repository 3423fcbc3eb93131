"""French as it is read aloud."""

import pytest
from helpers import SEGUIN

from clairvoix import UserError
from clairvoix.lang.language import load_language
from clairvoix.lang.lexicon import Lexicon
from clairvoix.lang.prompt import make_prompt

FRENCH = Lexicon(load_language("fr"))


def allows(text, spoken):
    """Whether some choice of the words' pronunciations is exactly these phones."""
    phones = tuple(map(FRENCH.language.phone, spoken.split()))
    ends = {0}
    for word in make_prompt(text, FRENCH):
        ends = {n + len(p) for n in ends for p in word.pronunciations if phones[n:][: len(p)] == p}
    return len(phones) in ends


def test_the_seguin_passage_allows_a_real_reading_phone_for_phone(thesis_data):
    labels = [line.split()[2] for line in (thesis_data / "chevre.lbl").read_text().splitlines()]
    phones = [label for label in labels if not label.startswith("[")]
    assert len(phones) > 200
    assert allows(SEGUIN, " ".join(phones))


@pytest.mark.parametrize(
    ("text", "allowed", "barred"),
    [
        # Schwas.
        ("petit", ["p ə t i", "p t i"], ["p e t i"]),
        ("samedi", ["s a m d i", "s a m ə d i"], []),
        ("une chèvre", ["y n ʃ ɛ v ʁ", "y n ə ʃ ɛ v ʁ ə"], ["y n ʃ ɛ v"]),
        ("la joue", ["l a ʒ u"], ["l a ʒ u ə"]),
        # Liaisons.
        ("les amis", ["l e z a m i", "l e a m i"], []),
        ("les chats", ["l e ʃ a"], ["l e z ʃ a"]),
        ("grand air", ["g ʁ ɑ̃ t ɛ ʁ"], ["g ʁ ɑ̃ d ɛ ʁ"]),
        ("belles îles", ["b ɛ l z i l", "b ɛ l ə z i l"], []),
        ("un bon ami", ["œ̃ b ɔ n a m i"], []),
        ("les oiseaux", ["l e z w a z o"], []),
        ("les yeux", ["l e z j ø"], []),
        ("et il", ["e i l"], ["e t i l"]),
        ("chats, ils", ["ʃ a i l"], ["ʃ a z i l"]),
        ("bus à", ["b y s a"], ["b y s z a"]),
        # Mute and aspirated h.
        ("les hommes", ["l e z ɔ m"], []),
        ("les huîtres", ["l e z ɥ i t ʁ"], []),
        ("les héroïnes", ["l e z e ʁ ɔ i n"], []),
        ("les héros", ["l e e ʁ o"], ["l e z e ʁ o"]),
        ("les haricots", ["l e a ʁ i k o"], ["l e z a ʁ i k o"]),
        ("en haut", ["ɑ̃ o"], ["ɑ̃ n o"]),
        ("les 11", ["l e ɔ̃ z"], ["l e z ɔ̃ z"]),
        # Elision.
        ("l’eau qu'il a", ["l o k i l a"], []),
        ("l' eau d'« avril »", ["l o d a v ʁ i l"], ["ɛ l o d a v ʁ i l"]),
        ("y a-t-il", ["j a t i l", "i a t i l"], ["i a t e i l"]),
        ("d'1 an", ["d œ̃ n ɑ̃"], []),
        # Numbers.
        ("6", ["s i s"], ["s i", "s i z"]),
        ("6 ans", ["s i z ɑ̃"], ["s i s z ɑ̃"]),
        ("10 chats", ["d i ʃ a"], []),
        ("18", ["d i z ɥ i t"], []),
        ("9 h 22", ["n œ v œ ʁ v ɛ̃ t d ø"], []),
        ("9 amis", ["n œ f a m i"], ["n œ v a m i"]),
        ("21", ["v ɛ̃ t e œ̃", "v ɛ̃ t e y n"], []),
        ("3,20 %", ["t ʁ w a v i ʁ g y l v ɛ̃ p u ʁ s ɑ̃"], []),
        ("2\u202f000", ["d ø m i l"], []),
        ("le XXe", ["l ə v ɛ̃ t j ɛ m"], []),
        ("Louis XV", ["l w i k ɛ̃ z"], []),
        # Words with two readings, and sounds with two forms.
        ("mon fils", ["m ɔ̃ f i s", "m ɔ̃ f i l"], []),
        ("ils ferment", ["i l f ɛ ʁ m"], []),
        ("souvent", ["s u v ɑ̃"], ["s u v"]),
        ("ils jouent", ["i l ʒ u"], []),
        ("nuage", ["n ɥ a ʒ", "n y a ʒ"], []),
        ("crier", ["k ʁ i j e"], ["k ʁ j e"]),
        ("agneau", ["a ɲ o", "a n j o"], ["a n o"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_french_is_allowed_and_what_is_not_is_not(text, allowed, barred):
    assert [spoken for spoken in allowed + barred if allows(text, spoken)] == allowed


def test_numbers_and_abbreviations_become_words():
    text = "L’école n° 3 de Mme Martin a 72 élèves, le 1er mai"
    expected = "l'école numéro trois de madame martin a soixante douze élèves le premier mai"
    assert [entry.word for entry in make_prompt(text, FRENCH)] == expected.split()


@pytest.mark.parametrize("phones", ["ch oo gg in ai oe", "ʃ ɔ ɡ ɛ̃ ɛ œ", "CH Ô g μ Ê Û"])
def test_the_lias_notation_the_ipa_and_archiphonemes_name_the_same_phones(phones):
    (word,) = make_prompt(f"x{{{phones}}}", FRENCH)
    assert word.pronunciations == (("ch", "au", "gg", "un", "ai", "ee"),)


def test_sampa_is_not_mistaken_for_the_ipa():
    with pytest.raises(UserError, match="unknown French phone 'S'"):
        make_prompt("chat{S a}", FRENCH)


def test_there_are_31_phones_and_30_classes():
    assert (len(FRENCH.language.phones) - 1, len(FRENCH.language.classes)) == (31, 30)
