"""Montreal Forced Aligner and PocketSphinx, given the same audio and pronunciations as we are.

Run as a script, this trains MFA: peers.py LIBRISPEECH_PART MODEL.zip
The time that it took goes to MODEL.json, for speed.py.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import soundfile
from praatio import textgrid
from speech import librispeech
from timing import Cost, run_timed

from clairvoix.data.alignments import Interval
from clairvoix.data.audio import SAMPLE_RATE, read_audio
from clairvoix.data.files import write_json
from clairvoix.data.utterance import Utterance
from clairvoix.lang.language import load_language
from clairvoix.lang.lexicon import Lexicon, format_lexicon
from clairvoix.lang.prompt import make_prompt

Tiers = tuple[list[Interval], list[Interval]]  # Words, and phones.


def write_mfa_input(utterances: Sequence[Utterance], folder: Path) -> list[Path]:
    """Returns the corpus and the dictionary."""
    lexicon, entries = Lexicon(load_language("en")), {}
    for utterance in utterances:
        prompt = make_prompt(utterance.text or "", lexicon)
        entries |= {entry.word: list(entry.pronunciations) for entry in prompt}
        path = folder / "corpus" / utterance.speaker / f"{utterance.id}.wav"
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, read_audio(utterance).samples, SAMPLE_RATE)
        path.with_suffix(".lab").write_text(" ".join(entry.word for entry in prompt))
    (folder / "dictionary.txt").write_text(format_lexicon(entries))
    return [folder / "corpus", folder / "dictionary.txt"]


def hours_in(corpus: Path) -> float:
    return sum(soundfile.info(path).duration for path in corpus.glob("*/*.wav")) / 3600


def run_mfa(folder: Path, *arguments: object) -> Cost:
    """Runs the `mfa` on the PATH, with its state in `folder`."""
    return run_timed(["mfa", *arguments, "--quiet"], {"MFA_ROOT_DIR": str(folder / "state")})


def training_record(model: Path) -> Path:
    return model.with_suffix(".json")


def train_mfa(part: Path, model: Path) -> None:
    for path in filter(Path.exists, (model, training_record(model))):
        sys.exit(f"{path} exists; choose another name")
    config = Path(__file__).with_name("mfa_to_sat_2.yaml")
    with tempfile.TemporaryDirectory() as name:
        inputs = write_mfa_input(librispeech(part), Path(name))
        cost = run_mfa(Path(name), "train", *inputs, model, "--config_path", config, "-j", 2)
        write_json(training_record(model), {"hours": hours_in(inputs[0]), **cost._asdict()})


def align_with_mfa(utterances: Sequence[Utterance], model: Path) -> dict[str, Tiers]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_mfa(
            folder, "align", *write_mfa_input(utterances, folder), model, folder / "out", "-j", 2
        )
        grids = {
            p.stem: textgrid.openTextgrid(str(p), False) for p in folder.glob("out/*/*.TextGrid")
        }
    return {
        stem: tuple(
            [Interval(*entry) for entry in grid.getTier(tier).entries]
            for tier in ("words", "phones")
        )
        for stem, grid in grids.items()
    }


def align_with_pocketsphinx(utterances: Sequence[Utterance]) -> dict[str, Tiers]:
    """With its own pretrained model. A recording that it cannot align is left out."""
    from pocketsphinx import Decoder

    decoder = Decoder(samprate=SAMPLE_RATE, bestpath=False, loglevel="FATAL")
    lexicon, found = Lexicon(load_language("en")), {}
    for utterance in utterances:
        prompt = make_prompt(utterance.text or "", lexicon)
        for entry in prompt:
            if decoder.lookup_word(entry.word) is None:
                decoder.add_word(entry.word, " ".join(entry.pronunciations[0]))
        audio = (read_audio(utterance).samples.clip(-1, 1) * 32767).astype("int16").tobytes()
        try:
            # The first pass places the words, and the second their phones.
            decoder.set_align_text(" ".join(entry.word for entry in prompt))
            _decode(decoder, audio)
            decoder.set_alignment()
            _decode(decoder, audio)
        except RuntimeError:
            decoder = Decoder(samprate=SAMPLE_RATE, bestpath=False, loglevel="FATAL")
            continue
        words, phones = [], []
        for word in decoder.get_alignment():
            if word.name[0] not in "<[":
                words.append(_interval(word))
                phones += map(_interval, word)
        found[utterance.id] = words, phones
    return found


def _decode(decoder, audio: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(audio, full_utt=True)
    decoder.end_utt()


def _interval(entry) -> Interval:
    return Interval(entry.start / 100, (entry.start + entry.duration) / 100, entry.name)


if __name__ == "__main__":
    train_mfa(Path(sys.argv[1]), Path(sys.argv[2]))
