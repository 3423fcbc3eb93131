"""The reference distance between two accents: DTW between transcripts of one text."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from clairvoix.data.tables import read_table
from clairvoix.errors import UserError
from clairvoix.lang.language import Language
from clairvoix.structure.gaussians import Gaussians, bhattacharyya

_IGNORED = "ˈˌ\u0361\u035c"  # Stress marks and tie bars.


def read_transcripts(path: Path) -> dict[str, list[str]]:
    """From a table with the columns speaker and ipa."""
    transcripts = {}
    for row in read_table(path, ["speaker", "ipa"]):
        if row.problem or not (symbols := split_ipa(row.get("ipa"))):
            raise UserError(row.problem or f"{row.place} has no transcript")
        transcripts[row.get("speaker")] = symbols
    return transcripts


def split_ipa(text: str) -> list[str]:
    """Each letter with its diacritics and length mark."""
    symbols: list[str] = []
    for character in unicodedata.normalize("NFD", text).replace(":", "ː").replace("g", "ɡ"):
        category = unicodedata.category(character)
        if category in ("Mn", "Lm", "Sk") and character not in _IGNORED and symbols:
            symbols[-1] += character
        elif category in ("Ll", "Lu", "Lo"):
            symbols.append(character)
    return symbols


def symbol_costs(symbols: Sequence[str], phones: Gaussians, language: Language) -> np.ndarray:
    """The root of the BD between the language's phones that the symbols stand for.

    Two symbols for one phone are half as far apart as the nearest two phones. A symbol for which
    the language has no phone lies at the mean distance from all others.
    """
    numbers = np.arange(len(phones.means))
    apart = np.sqrt(bhattacharyya(phones[numbers[:, None]], phones[numbers[None]]))
    np.fill_diagonal(apart, np.nan)
    mean, least = np.nanmean(apart), np.nanmin(apart)
    np.fill_diagonal(apart, least / 2)
    apart = np.pad(np.nan_to_num(apart, nan=mean), (0, 1), constant_values=mean)
    classes = [_class_of(symbol, language) for symbol in symbols]
    costs = apart[np.ix_(classes, classes)]
    np.fill_diagonal(costs, 0)
    return costs


def transcript_distances(
    transcripts: Sequence[Sequence[str]], phones: Gaussians, language: Language
) -> np.ndarray:
    """For each pair, the cost of the cheapest alignment over the mean of the two lengths.

    A symbol is one of the language's phones, or IPA. `phones` has a Gaussian per phone class.
    """
    symbols = sorted({symbol for transcript in transcripts for symbol in transcript})
    costs = symbol_costs(symbols, phones, language)
    lengths = np.array([len(transcript) for transcript in transcripts])
    numbered = np.zeros((len(transcripts), lengths.max()), dtype=int)
    for row, transcript in zip(numbered, transcripts, strict=True):
        row[: len(transcript)] = np.searchsorted(symbols, transcript)
    totals = np.zeros((len(transcripts), len(transcripts)))
    for number, length in enumerate(lengths):
        ends = _cheapest(costs[numbered[number, :length]], numbered[:number])
        totals[number, :number] = ends[np.arange(number), lengths[:number]]
    return (totals + totals.T) / ((lengths[:, None] + lengths) / 2)


def _cheapest(own_costs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The least cost of aligning one transcript with each beginning of each other one."""
    totals = np.full((len(others), others.shape[1] + 1), np.inf)
    totals[:, 0] = 0
    for symbol in own_costs:
        steps = symbol[others]
        along = steps.cumsum(axis=1)
        # A path enters this row somewhere and then runs along it, so a running minimum finds it.
        entered = np.minimum(totals[:, 1:], totals[:, :-1]) + steps - along
        totals[:, 1:] = along + np.minimum.accumulate(entered, axis=1)
        totals[:, 0] = np.inf
    return totals


def _class_of(symbol: str, language: Language) -> int:
    """-1 if it has none."""
    phone = symbol
    if symbol not in language.kinds:
        spellings = language.ipa.get(symbol) or language.ipa.get(symbol[0], "")
        phone = spellings.replace("|", " ").partition(" ")[0]
    return language.class_ids[language.phone_ids.get(phone, 0)]
