"""What the shipped model makes of one known sentence. The margins leave room for retraining."""

import numpy as np
import pytest
import spoken
import torch

import clairvoix
from clairvoix import networks
from clairvoix.classifier.listener import Listener
from clairvoix.features.mel import log_mel
from clairvoix.reading.reading import Reading
from clairvoix.reading.validation import ADVICE, NO_SPEECH


@pytest.fixture(scope="module")
def model():
    return clairvoix.load_model()


@pytest.fixture(scope="module")
def plain(model):
    return clairvoix.assess(spoken.PATH, text=spoken.TEXT, model=model)


def test_a_wrong_word_scores_low_and_says_what_was_heard(model):
    text = spoken.TEXT.replace("store", "mouth")
    (result,) = clairvoix.assess(spoken.PATH, text=text, model=model).utterances
    *right, wrong = result.reading.by_position
    assert result.status == "accepted"
    assert wrong.score < 5 < 7 < min(word.score for word in right)
    first = wrong.phones[0]  # An M, where "store" begins.
    assert first.score < 1 and first.heard in ("S", "T", "Z")
    assert {"-nasal", "-sonorant"} <= set(first.changed)
    assert np.mean([bool(phone.heard) for word in right for phone in word.phones]) < 0.2


@pytest.mark.skipif(torch.__version__ < "2.1", reason="an older torch stays in float32 on a CPU")
def test_scores_in_bfloat16_stay_close_to_those_in_float32(monkeypatch):
    def speaker(halved):
        monkeypatch.setattr(networks, "has_bfloat16", lambda device: halved)
        return clairvoix.assess(spoken.PATH, text=spoken.TEXT).speakers[0]

    fast, exact = speaker(True), speaker(False)
    assert fast.anps.overall != exact.anps.overall
    assert fast.anps.overall == pytest.approx(exact.anps.overall, abs=0.01)
    assert fast.scores["total"] == pytest.approx(exact.scores["total"], abs=0.15)


def test_added_silence_leaves_a_wrong_prompt_as_wrong(model, tmp_path):
    for seconds in (0, 2, 20):
        spoken.write(tmp_path / f"{seconds}.wav", np.pad(spoken.SAMPLES, seconds * spoken.RATE))
    text = "My uncle watched a good movie on Monday night."
    results = clairvoix.align(tmp_path, text=text, model=model).utterances
    assert [result.reasons for result in results] == [[ADVICE["wrong_prompt"]]] * 3
    for result in results[1:]:
        assert result.measures == pytest.approx(results[0].measures, rel=0.25, abs=0.15)


def test_a_rejected_recording_keeps_its_scores_and_leaves_its_speakers_alone(
    model, plain, tmp_path
):
    spoken.write(tmp_path / "ann/1.flac", text=spoken.TEXT)
    spoken.write(tmp_path / "ann/2.flac", text="My uncle watched a good movie on Monday night.")
    found = clairvoix.assess(tmp_path, model=model)
    assert found.utterances[1].status == "rejected" and found.utterances[1].scores
    (speaker,), (alone,) = found.speakers, plain.speakers
    assert (speaker.recordings, speaker.accepted, speaker.seconds) == (2, 1, alone.seconds)
    assert speaker.scores == pytest.approx(alone.scores, abs=0.01)
    assert speaker.anps.values == pytest.approx(alone.anps.values, abs=0.001)


def test_a_click_gets_no_score_of_its_own(model, tmp_path):
    click = spoken.write(tmp_path / "click.wav", np.eye(1, spoken.RATE, spoken.RATE // 2)[0])
    (result,) = clairvoix.assess(click, text="a bee", model=model).utterances
    assert (result.reasons, result.scores, result.timeline) == ([NO_SPEECH], {}, [])


def test_a_phones_evidence_comes_from_its_own_frames(model, plain):
    reading, frames = plain.utterances[0].reading, log_mel(spoken.at_rate(16000))
    (evidence,) = Listener(
        model.classifier, [0], model.language, [frames], [reading], [0]
    ).utterances
    phones = [phone for word in reading.kept for phone in word.phones]
    logits = torch.cat(
        [own for _, own, _ in model.classifier.respond(frames, np.arange(len(frames)))]
    )
    posteriors = logits.softmax(dim=1).numpy()
    known = [posteriors[round(100 * p.start) : round(100 * p.end)].mean(axis=0) for p in phones]
    np.testing.assert_allclose(evidence.phone_posteriors, known, atol=0.02)


def test_lone_words_are_normalised_together_and_a_sentence_alone(model, plain):
    sentence, frames = plain.utterances[0].reading, log_mel(spoken.at_rate(16000))
    cuts = [frames[round(100 * word.start) : round(100 * word.end)] for word in sentence.kept]
    lone = [(cut, Reading(len(cut), [(0, len(cut))], [], [], [])) for cut in cuts]

    def posteriors(*recordings):
        features, readings = zip(*recordings, strict=True)
        listener = Listener(model.classifier, [0], model.language, features, readings, range(10))
        return [np.exp(own.log_posteriors) for own in listener.utterances]

    (alone,) = posteriors((frames, sentence))
    in_sitting, *together = posteriors((frames, sentence), *lone)
    assert (in_sitting == alone).all()
    apart = [posteriors(word)[0] for word in lone]
    # Together, the words have the statistics of the sentence that they were cut from.
    known = np.concatenate(
        [alone[round(100 * w.start) : round(100 * w.end)] for w in sentence.kept]
    )
    errors = [np.abs(np.concatenate(own) - known).mean() for own in (together, apart)]
    assert errors[0] < 0.7 * errors[1]


def test_neither_a_louder_word_nor_a_rejected_one_moves_the_other_words(model, plain, tmp_path):
    words = [word for word in plain.utterances[0].reading.kept if len(word.phones) > 3]
    for number, word in enumerate(words):
        cut = spoken.SAMPLES[round(word.start * spoken.RATE) : round(word.end * spoken.RATE)]
        cut = np.pad(cut / 10, spoken.RATE // 4)
        takes = {"even/": cut, "louder/": cut * (10 if number else 1), "retake/": cut}
        takes |= {} if number else {"retake/clipped": (300 * cut).clip(-1, 1)}
        for name, samples in takes.items():
            spoken.write(tmp_path / f"{name}{number}.wav", samples, text=word.word, subtype="FLOAT")
    even, louder, retake = clairvoix.assess(tmp_path, model=model).speakers
    assert retake.recordings - 1 == retake.accepted == even.accepted > 2
    assert retake.balanced_accuracy == even.balanced_accuracy
    assert louder.balanced_accuracy == pytest.approx(even.balanced_accuracy, abs=0.03)
