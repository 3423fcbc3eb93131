"""Pseudo-words shaped like C2SI's: two syllables, each a consonant or a cluster and a vowel."""

import numpy as np

# The LIA's names to eSpeak NG's.
_CONSONANTS = {letter * 2: letter for letter in "ptkbdgfsvzmnlr"} | {"ch": "S", "jj": "Z"}
_CLUSTERS = ["pp rr", "tt rr", "kk ll", "bb ll", "dd rr", "gg rr", "ff ll", "ss tt"]
_VOWELS = {"aa": "a", "ii": "i", "ou": "u", "uu": "y", "ei": "e", "au": "o", "an": "A~", "on": "O~"}
_SPELLINGS = {"ch": "ch", "ou": "ou", "ei": "é", "au": "o", "an": "an", "on": "on"}


def make_pseudo_word(rng: np.random.Generator) -> tuple[str, str]:
    """Its prompt, which fixes its phones, and what eSpeak NG must say."""
    first, second = rng.choice([*_CONSONANTS, *_CLUSTERS], 2, replace=False).tolist()
    weak, stressed = rng.choice(list(_VOWELS), 2).tolist()
    phones = f"{first} {weak} {second} {stressed}"
    spelling = "".join(_SPELLINGS.get(phone, phone[0]) for phone in phones.split())
    names = [(_CONSONANTS | _VOWELS)[phone] for phone in phones.split()]
    spoken = "|".join(names[:-1]) + f"|'{names[-1]}"
    return f"{spelling}{{{phones}}}", spoken
