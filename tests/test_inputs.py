"""Every form of input gives the result of the plain one."""

import av
import numpy as np
import openpyxl
import pytest
import soundfile
import soxr
from helpers import read_lines
from lhotse import CutSet, Recording, SupervisionSegment

import clairvoix as library


@pytest.fixture(scope="module")
def edges(tiny, sentence):
    (result,) = library.align(sentence.path, text=sentence.text, model=tiny.model).utterances
    return [word.start for word in result.reading.words]


def assert_like_the_plain_file(line, edges, tolerance=0.011):
    assert line["status"] == "accepted", line["reasons"]
    assert [word["start"] for word in line["words"]] == pytest.approx(edges, abs=tolerance)


def encode(path, samples, codec):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate = 48000
        container.mux(stream.encode(frame) + stream.encode(None))


def test_audio_as_people_save_it(french, sentence, edges, tmp_path):
    plain, fast = sentence.samples, soxr.resample(sentence.samples, 16000, 48000)
    folder = tmp_path / "l'été 2"
    folder.mkdir()
    soundfile.write(folder / "deep.WAV", fast, 48000, "PCM_24")
    soundfile.write(folder / "dead.flac", np.column_stack([0 * plain, plain]), 16000)
    soundfile.write(folder / "opposed.wav", np.column_stack([plain, -plain]), 16000, "FLOAT")
    soundfile.write(folder / "a.mp3", fast, 48000)
    soundfile.write(folder / "a.ogg", fast, 48000)
    encode(folder / "phone.m4a", fast, "aac")
    encode(folder / "browser.webm", fast, "libopus")
    (folder / "._deep.WAV").write_bytes(b"\0\5\26\7")
    assert french("align", folder, tmp_path / "out", "--text", sentence.text).status == 0
    lines = read_lines(tmp_path / "out")
    assert len(lines) == 7
    for line in lines.values():
        assert_like_the_plain_file(line, edges, tolerance=0.05)


@pytest.mark.parametrize(
    "layout",
    [
        'file,text,speaker\n{file},"{text}",007\n',
        '\ufeffMy study\r\n\r\nSpeaker;FILE; Text\r\n007;{file};"{text}"\r\n;;\r\n',
        'file\ttext\tspeaker\n{file}\t"{text}\t007',
    ],
)
def test_tables(french, sentence, edges, tmp_path, layout):
    soundfile.write(tmp_path / "a.wav", sentence.samples, 16000)
    (tmp_path / "list.csv").write_text(layout.format(file="a.wav", text=sentence.text.strip()))
    french("align", tmp_path / "list.csv", tmp_path / "out")
    assert_like_the_plain_file(read_lines(tmp_path / "out")["007-a"], edges)


def test_a_workbook(french, sentence, edges, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["File", "Text", "Session"])
    book.active.append([str(sentence.path), sentence.text, 2])
    book.save(tmp_path / "list.xlsx")
    french("align", tmp_path / "list.xlsx", tmp_path / "out")
    (line,) = read_lines(tmp_path / "out").values()
    assert line["session"] == "2"
    assert_like_the_plain_file(line, edges)


@pytest.fixture
def late_start(sentence, tmp_path):
    soundfile.write(tmp_path / "long.wav", np.pad(sentence.samples, 32000), 16000)
    return tmp_path / "long.wav", len(sentence.samples) / 16000


def test_a_kaldi_directory_with_segments_runs_no_command(
    french, sentence, edges, late_start, tmp_path
):
    (audio, seconds), data = late_start, tmp_path / "data"
    data.mkdir()
    (data / "wav.scp").write_text(f"two touch {tmp_path / 'ran'} |\none {audio}\n")
    (data / "segments").write_text(f"b two 0 1\na one 2 {2 + seconds}\n")
    (data / "text").write_text(f"a {sentence.text}b {sentence.text}")
    (data / "utt2spk").write_text("a anna\nb anna\n")
    assert french("align", data, tmp_path / "out").status == 1
    lines = read_lines(tmp_path / "out")
    assert_like_the_plain_file(lines["a"], edges)
    assert (lines["a"]["offset"], lines["a"]["speaker"]) == (2, "anna")
    assert "command" in lines["b"]["reasons"][0]
    assert not (tmp_path / "ran").exists()


def test_lhotse_cuts_in_and_out(french, sentence, edges, late_start, tmp_path):
    audio, seconds = late_start
    cut = Recording.from_file(audio).to_cut()
    cut.supervisions = [SupervisionSegment("s", cut.recording_id, 2, seconds, text=sentence.text)]
    CutSet.from_cuts([cut]).to_file(tmp_path / "in.jsonl.gz")
    french("align", tmp_path / "in.jsonl.gz", tmp_path / "out", "--write", "lhotse")
    assert_like_the_plain_file(read_lines(tmp_path / "out")[cut.id], edges)
    (written,) = CutSet.from_file(tmp_path / "out/cuts.jsonl.gz")
    starts = [item.start - 2 for item in written.supervisions[0].alignment["word"]]
    assert starts == pytest.approx(edges, abs=0.011)


def test_a_recording_past_the_limit_is_refused(french, tmp_path):
    soundfile.write(tmp_path / "long.wav", np.zeros(100 * 3 * 3601), 100)
    assert french("align", tmp_path / "long.wav", tmp_path / "out", "--text", "un").status == 1
    assert "limit of 3 hours" in read_lines(tmp_path / "out")["long"]["reasons"][0]
