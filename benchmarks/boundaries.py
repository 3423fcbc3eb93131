"""Word and phone boundaries against the phoneticians' on TIMIT, beside MFA and PocketSphinx."""

from collections.abc import Iterator
from pathlib import Path

import kaldialign
import numpy as np
import peers
from speech import parser, print_table, read_aloud, strict

from clairvoix import UserError, load_model
from clairvoix.data.alignments import Interval
from clairvoix.data.audio import SAMPLE_RATE, audio_info, read_audio
from clairvoix.data.utterance import Utterance
from clairvoix.model import Model

TUNED_ON = ("dr1", "dr3", "dr5", "dr7")  # The aligner's settings were chosen on these speakers.
_FOLDS = "ax:ah ax-h:ah ix:ih axr:er ux:uw hv:hh dx:t el:l em:m en:n nx:n eng:ng"
_PHONES = dict(pair.split(":") for pair in _FOLDS.split())
_SILENCES = {"h#", "pau", "epi", "q"}


def read_timit(folder: Path) -> Iterator[tuple[Utterance, peers.Tiers]]:
    for audio in sorted(folder.glob("*/*.wav")):
        try:
            audio_info(audio)
        except UserError:
            continue  # A damaged file is noise from the damage on.
        words, phones = (_marks(audio.with_suffix(suffix)) for suffix in (".wrd", ".phn"))
        speaker, text = audio.parent.name, " ".join(word.label for word in words)
        yield (
            Utterance(f"{speaker}-{audio.stem}", str(audio), speaker, text),
            (words, _fold(phones)),
        )


def _marks(path: Path) -> list[Interval]:
    rows = map(str.split, path.read_text().splitlines())
    return [
        Interval(int(start) / SAMPLE_RATE, int(end) / SAMPLE_RATE, name)
        for start, end, name in rows
    ]


def _fold(phones: list[Interval]) -> list[Interval]:
    """TIMIT's symbols as the dictionary's, with each closure joined to its release."""
    folded: list[Interval] = []
    closure = None
    for start, end, name in phones:
        if (
            closure in (name[0], {"ch": "t", "jh": "d"}.get(name, ""))
            and len(name) < 3
            and name not in ("dh", "th", "dx")
        ):
            start = folded.pop().start
        closure = name[0] if name.endswith("cl") else None
        if name not in _SILENCES:
            folded.append(Interval(start, end, _PHONES.get(name, closure or name).upper()))
    return folded


def align_with_clairvoix(utterances: list[Utterance], model: Model) -> dict[str, peers.Tiers]:
    found = {}
    for utterance in utterances:
        kept = read_aloud(model, read_audio(utterance).samples, utterance.text).reading.kept
        found[utterance.id] = (
            [Interval(word.start, word.end, word.word) for word in kept],
            [Interval(p.start, p.end, p.phone) for word in kept for p in word.phones],
        )
    return found


def errors_ms(truth: list[Interval], found: list[Interval]) -> Iterator[float]:
    """Both edges of each label that the edit distance pairs with its like."""
    labels = ([interval.label.split("(")[0] for interval in tier] for tier in (truth, found))
    true_ones, found_ones = iter(truth), iter(found)
    for wanted, given in kaldialign.align(*labels, "*"):
        a, b = wanted != "*" and next(true_ones), given != "*" and next(found_ones)
        if wanted == given:
            yield from (1000 * abs(a.start - b.start), 1000 * abs(a.end - b.end))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--mfa-model", type=Path, help="what peers.py trained")
    arguments = options.parse_args()
    corpus = dict(read_timit(arguments.corpora / "timit-sample"))
    utterances, model = list(corpus), load_model(arguments.model)
    systems = {
        "clairvoix": align_with_clairvoix(utterances, model),
        "clairvoix --strict": align_with_clairvoix(utterances, strict(model)),
        "PocketSphinx": peers.align_with_pocketsphinx(utterances),
    }
    if arguments.mfa_model:
        systems["MFA"] = peers.align_with_mfa(utterances, arguments.mfa_model)
    untuned = [u for u in utterances if not u.speaker.startswith(TUNED_ON)]
    for title, part in (("All", utterances), ("Not tuned on", untuned)):
        rows = []
        for name, found in systems.items():
            row = [name, f"{sum(u.id in found for u in part)} of {len(part)}"]
            for tier in (0, 1):
                pairs = [(corpus[u][tier], found[u.id][tier]) for u in part if u.id in found]
                errors = np.array([error for pair in pairs for error in errors_ms(*pair)])
                row += [len(errors) // 2, f"{errors.mean():.1f}", f"{np.mean(errors <= 25):.0%}"]
            rows.append(row)
        measures = ("mean error, ms", "within 25 ms")
        print_table((title, "files", "words", *measures, "phones", *measures), rows)


if __name__ == "__main__":
    main()
