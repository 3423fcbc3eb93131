"""Every ordinary form of input gives the result of the plain one, or a message with its cause."""

import datetime
import io
import subprocess
import sys
import threading
import tracemalloc
import unicodedata

import numpy as np
import openpyxl
import pytest
import soundfile
from helpers import read_lines, read_rows
from spoken import PATH, RATE, SAMPLES, SECONDS, TEXT, at_rate, encoded, write

import clairvoix as library
from clairvoix.data.audio import decode_audio
from clairvoix.data.decoders import Source
from clairvoix.data.tables import read_table

VARIABLE_RATE = {"flags": "+qscale", "global_quality": "236"}


@pytest.fixture(scope="module")
def plain():
    (result,) = library.assess(PATH, text=TEXT).utterances
    assert len(result.reading.kept) == 9
    return result


def assert_like(plain, line, tolerance=0.011):
    assert line["status"] == "accepted", (line["id"], line["reasons"])
    edges = pytest.approx([word.start for word in plain.reading.words], abs=tolerance)
    assert [word["start"] for word in line["words"]] == edges, line["id"]


def assert_errors(lines, causes):
    """Exactly these inputs failed, each for its cause."""
    failed = {name: line["reasons"][0] for name, line in lines.items() if line["status"] == "error"}
    assert set(failed) == set(causes)
    for name, cause in causes.items():
        assert cause in failed[name]


def test_lossless_audio_as_people_save_it(clairvoix, plain, tmp_path):
    folder = tmp_path / "l'été 2"
    write(folder / "deep.WAV", at_rate(48000), 48000, subtype="PCM_24")
    write(folder / "deeper.wav", at_rate(44100), 44100, subtype="PCM_32")
    write(folder / "unscaled.wav", 32768 * SAMPLES, subtype="FLOAT")
    write(folder / "dead.flac", np.column_stack([0 * SAMPLES, SAMPLES]))
    write(folder / "stuck.wav", np.column_stack([0 * SAMPLES + 0.4, SAMPLES]))
    write(folder / "opposed.wav", np.column_stack([SAMPLES, -SAMPLES]), subtype="DOUBLE")
    write(folder / "d'été.SPH", format="NIST")
    write(folder / "mac.aiff")
    (folder / "misnamed.wav").write_bytes(PATH.read_bytes())
    (folder / "._deep.WAV").write_bytes(b"\0\5\26\7")
    assert clairvoix("assess", folder, tmp_path / "out", "--text", TEXT).status == 0
    lines = read_lines(tmp_path / "out")
    assert len(lines) == 9
    for line in lines.values():
        assert_like(plain, line)
        assert line["scores"]["total"] == pytest.approx(plain.scores["total"], abs=0.15), line["id"]


def test_lossy_audio_as_people_save_it(clairvoix, plain, tmp_path, monkeypatch):
    folder = tmp_path / "in"
    write(folder / "a.mp3", at_rate(48000), 48000)
    write(folder / "a.ogg", at_rate(48000), 48000)
    write(folder / "message.opus", format="OGG", subtype="OPUS")
    (folder / "phone.M4A").write_bytes(encoded("ipod", "aac"))
    (folder / "saved.webm").write_bytes(encoded("webm", "libopus"))
    (folder / "browser.wav").write_bytes(encoded("webm", "libopus", live="1"))
    headerless = encoded("mp3", "libmp3lame", quality=VARIABLE_RATE, write_xing="0")
    (folder / "headerless.mp3").write_bytes(headerless)
    monkeypatch.setenv("PATH", "")  # No ffmpeg can be found.
    run = clairvoix("assess", folder, tmp_path / "out", "--text", TEXT)
    assert run.status == 0
    lines = read_lines(tmp_path / "out")
    assert len(lines) == 7
    for line in lines.values():
        assert_like(plain, line, tolerance=0.05)
        assert line["statistics"]["seconds"] == pytest.approx(SECONDS, abs=0.06)
        assert line["scores"]["total"] == pytest.approx(plain.scores["total"], abs=0.4), line["id"]


def test_a_cut_off_file_of_any_format_is_named(clairvoix, tmp_path):
    folder, twice = tmp_path / "in", np.tile(SAMPLES, 2)
    kinds = {"wav": None, "flac": None, "aiff": None, "mp3": None, "ogg": None, "sph": "NIST"}
    for suffix, kind in kinds.items():
        write(folder / f"{suffix}.{suffix}", twice, format=kind)
    write(folder / "rf64.wav", twice, format="RF64")
    write(folder / "opus.opus", twice, format="OGG", subtype="OPUS")
    (folder / "m4a.m4a").write_bytes(encoded("ipod", "aac", twice))
    (folder / "webm.webm").write_bytes(encoded("webm", "libopus", twice))
    causes = {path.stem: f"{path} is " for path in folder.iterdir()}
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    write(folder / "whole.wav")
    assert clairvoix("align", folder, tmp_path / "out", "--text", TEXT).status == 1
    assert_errors(read_lines(tmp_path / "out"), causes)
    assert_errors(read_lines(tmp_path / "out"), dict.fromkeys(causes, "cut off"))


def test_other_bad_files_are_named_and_the_rest_goes_on(clairvoix, plain, tmp_path):
    folder = tmp_path / "in"
    write(folder / "good.wav", text=TEXT)
    write(folder / "empty.wav", text=TEXT).write_bytes(b"")
    write(folder / "header.wav", [], text=TEXT)
    write(folder / "nan.wav", np.append(SAMPLES, np.nan), text=TEXT, subtype="FLOAT")
    write(folder / "huge.wav", 1e30 * SAMPLES, text=TEXT, subtype="FLOAT")
    write(folder / "unprompted.wav")
    write(folder / "phone.wav", text="please{P L QQ Z}")
    for name in ("latin-1", "utf-16", "utf-16-le"):
        text = TEXT if "16" in name else "café"
        write(folder / f"{name}.wav").with_suffix(".txt").write_bytes(text.encode(name))
    playlist = "ffconcat version 1.0\nfile good.wav\n"
    write(folder / "playlist.wav", text=TEXT).write_text(playlist)
    run = clairvoix("align", folder, tmp_path / "out")
    assert run.status == 1
    lines = read_lines(tmp_path / "out")
    causes = {
        "empty": "empty.wav is not readable audio: it is empty",
        "header": "header.wav holds under",
        "nan": "nan.wav has samples that are not numbers",
        "huge": "huge.wav has samples",
        "unprompted": "unprompted.wav has no prompt",
        "phone": "'QQ'",
        "playlist": "playlist.wav is not readable audio",
    } | {name: f"{name}.txt is not UTF-8" for name in ("latin-1", "utf-16", "utf-16-le")}
    assert_errors(lines, causes)
    assert "empty.wav" in run.err
    assert_like(plain, lines["good"])


def test_prompts_as_people_save_them(clairvoix, tmp_path):
    folder, text = tmp_path / "in", TEXT.replace("store", "café")
    write(folder / "clean.wav", text=text)
    windows = "\ufeff" + text.replace(" with", "\r\nwith") + "\r\n\r\n"
    write(folder / "windows.wav").with_suffix(".Txt").write_bytes(windows.encode())
    write(folder / "mac.wav").with_suffix(".lab").write_text(unicodedata.normalize("NFD", text))
    write(folder / unicodedata.normalize("NFD", "zoé.wav"))
    (folder / "zoé.txt").write_text(text)
    assert clairvoix("align", folder, tmp_path / "out").status == 0
    lines = read_lines(tmp_path / "out")
    assert list(lines) == ["clean", "mac", "windows", "zoé"]
    assert lines["clean"]["words"][0]["word"] == "please"
    assert len({str([(w["word"], w["start"]) for w in x["words"]]) for x in lines.values()}) == 1


def test_telephone_speech_is_flagged_and_gives_no_speaker_score(clairvoix, tmp_path):
    narrow = at_rate(8000)
    line = write(tmp_path / "in/line.wav", narrow, 8000, subtype="ULAW")
    heard = soundfile.read(line)[0]
    write(tmp_path / "in/converted.wav", at_rate(2 * 44100, heard), 44100)
    wide = at_rate(32000, heard)
    hiss = np.random.default_rng(0).normal(0, 0.01 * wide.std(), len(wide))
    write(tmp_path / "in/hissing.wav", wide + hiss, 16000)
    assert clairvoix("assess", tmp_path / "in", tmp_path / "out", "--text", TEXT).status == 0
    for line in read_lines(tmp_path / "out").values():
        assert line["status"] == "rejected"
        assert "telephone" in line["reasons"][0]
    rows = read_rows(tmp_path / "out/speakers.csv")
    assert [(row["total"], row["anps"]) for row in rows] == [("", "")] * 3


@pytest.mark.parametrize(
    "layout",
    [
        f'file,text,speaker\na.wav,"{TEXT}",007\n',
        f'\ufeffMy study\r\n\r\nSpeaker;FILE; Text\r\n007;.\\a.wav;"{TEXT}"\r\n;;\r\n',
        f'file\ttext\tspeaker\na.wav\t"{TEXT}\t007\nb.wav\t{TEXT}"\t008',
        'file\ttext\tspeaker\na.wav\t"' + TEXT.replace(" with", "\nwith") + '"\t007\n',
    ],
)
def test_tables(clairvoix, plain, tmp_path, layout):
    write(tmp_path / "a.wav")
    (tmp_path / "list.csv").write_text(layout)
    clairvoix("align", tmp_path / "list.csv", tmp_path / "out")
    assert_like(plain, read_lines(tmp_path / "out")["007-a"])


def test_a_quotation_left_open_does_not_swallow_the_rows_below(clairvoix, tmp_path):
    (tmp_path / "list.csv").write_text(f'file,text\n{PATH},"Please\n{PATH},bring\n')
    run = clairvoix("align", tmp_path / "list.csv", tmp_path / "out")
    assert run.status == 2
    assert "list.csv, row 2: a quotation mark is not closed" in run.err


def test_a_workbook_is_read_as_it_is_shown(clairvoix, plain, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Speaker", "File", "Text", "Session"])
    book.active.append([7, str(PATH), TEXT, 2])
    book.active.append([None, str(PATH), TEXT, datetime.date(2024, 3, 1)])
    book.active["A2"].number_format = "000"
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "list.XLSX")
    assert clairvoix("align", tmp_path / "list.XLSX", tmp_path / "out").status == 0
    lines = list(read_lines(tmp_path / "out").values())
    assert [(x["speaker"], x["session"]) for x in lines] == [("007", "2"), ("007", "2024-03-01")]
    assert_like(plain, lines[0])


def test_a_missing_number_is_missing_and_a_comma_is_decimal(tmp_path):
    (tmp_path / "r.csv").write_text("id;total\n01;7,5\n02;\n03;NA\n04;0\n")
    rows = read_table(tmp_path / "r.csv", ["id"])
    assert [row.number("total") for row in rows] == [7.5, None, None, 0]


def test_a_duplicate_is_named(clairvoix, plain, tmp_path, caplog):
    rows = [write(tmp_path / name) for name in ("a.wav", "a.wav", "a.flac")]
    (tmp_path / "list.csv").write_text("file\n" + "\n".join(map(str, rows)))
    run = clairvoix("align", tmp_path / "list.csv", tmp_path / "out", "--text", TEXT)
    lines = read_lines(tmp_path / "out")
    assert run.status == 1
    assert_errors(lines, {"a-2": "list.csv, row 3 is a duplicate of"})
    assert_like(plain, lines["a-3"])
    assert "a.flac has the duplicate id 'a', so it is 'a-3'" in caplog.text


@pytest.fixture
def late_start(tmp_path):
    return write(tmp_path / "long.wav", np.pad(SAMPLES, 2 * RATE))


def write_kaldi(folder, **files):
    folder.mkdir()
    for name, lines in files.items():
        (folder / name.replace("_", ".")).write_text("\r\n".join(lines))
    return folder


def test_a_kaldi_directory_with_segments_and_unsorted_lines(clairvoix, plain, late_start, tmp_path):
    span = f"2 {2 + SECONDS}"
    (tmp_path / "long.m4a").write_bytes(encoded("ipod", "aac", np.pad(SAMPLES, 2 * RATE)))
    data = write_kaldi(
        tmp_path / "data",
        wav_scp=["two long.m4a", f"one {late_start}"],
        segments=[f"b two {span}", f"a one {span}", "past one 2 60", f"twice one {span}"],
        text=[f"{name} {TEXT}" for name in ("twice", "past", "a", "b", "twice", "lost")],
        utt2spk=["b 01", "a 01"],
    )
    assert clairvoix("align", data, tmp_path / "out").status == 1
    lines = read_lines(tmp_path / "out")
    assert_like(plain, lines["a"])
    assert_like(plain, lines["b"], tolerance=0.05)
    assert (lines["a"]["offset"], lines["a"]["speaker"]) == (2, "01")
    causes = {"past": "before its segment", "twice": "'twice' twice", "lost": "segments has no"}
    assert_errors(lines, causes)


def test_a_command_in_wav_scp_runs_only_if_allowed(clairvoix, plain, tmp_path):
    data = write_kaldi(
        tmp_path / "data",
        wav_scp=[f"a touch '{tmp_path}/ran'; cat '{PATH}' |", "b cat nothing.wav | cat |"],
        text=[f"a {TEXT}", f"b {TEXT}"],
    )
    clairvoix("align", data, tmp_path / "out")
    assert_errors(read_lines(tmp_path / "out"), dict.fromkeys("ab", "--allow-commands"))
    assert not (tmp_path / "ran").exists()
    clairvoix("align", data, tmp_path / "out", "--allow-commands", "--write", "trimmed")
    assert_like(plain, read_lines(tmp_path / "out")["a"])
    assert_errors(read_lines(tmp_path / "out"), {"b": "nothing.wav: No such file"})


def test_lhotse_cuts_in_and_out(clairvoix, plain, tmp_path):
    from lhotse import CutSet, Recording, SupervisionSegment

    louder = np.random.default_rng(0).normal(0, 0.2, len(SAMPLES))
    audio = write(tmp_path / "call.wav", np.pad([louder, SAMPLES], [(0,), (2 * RATE,)]).T)
    cut = Recording.from_file(audio).to_cut()
    cut.supervisions = [SupervisionSegment("s", cut.recording_id, 2, SECONDS, 1, text=TEXT)]
    CutSet.from_cuts([cut]).to_file(tmp_path / "in.jsonl")
    line = (tmp_path / "in.jsonl").read_text()
    (tmp_path / "in.jsonl").write_text(line + 2 * line.replace(f'"{cut.id}"', '"twin"', 1))
    clairvoix("align", tmp_path / "in.jsonl", tmp_path / "out", "--write", "lhotse")
    assert_like(plain, read_lines(tmp_path / "out")[cut.id])
    assert_errors(read_lines(tmp_path / "out"), dict.fromkeys(["twin", "twin-2"], "'twin' twice"))
    (written,) = CutSet.from_file(tmp_path / "out/cuts.jsonl.gz")
    starts = [item.start - 2 for item in written.supervisions[0].alignment["word"]]
    assert starts == pytest.approx([word.start for word in plain.reading.words], abs=0.011)


def test_input_past_a_limit_is_refused_before_its_audio_is_decoded(clairvoix, tmp_path):
    # Reading either file would report its NaNs instead.
    write(tmp_path / "long.wav", np.full(100 * 3 * 3601, np.nan), 100, TEXT, subtype="FLOAT")
    for name, words in {"wordy": 30_001, "endless": 1_000_000}.items():
        write(tmp_path / f"{name}.wav", SAMPLES * np.nan, text="the " * words, subtype="FLOAT")
    assert clairvoix("align", tmp_path, tmp_path / "out").status == 1
    causes = {"long": "limit of 3 hours", "wordy": "limit of 30000 words", "endless": "limit"}
    assert_errors(read_lines(tmp_path / "out"), causes)


def test_a_long_file_is_never_whole_in_memory(tmp_path):
    long = np.tile(at_rate(96000).astype(np.float32), 40)
    path = write(tmp_path / "long.wav", np.column_stack([0 * long, long]), 96000, subtype="FLOAT")
    tracemalloc.start()
    samples = decode_audio(Source(str(path))).samples
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    assert np.abs(samples - np.tile(SAMPLES, 40)).mean() < 0.002


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("mp3", "libmp3lame", {"quality": VARIABLE_RATE}),
        ("mp3", "libmp3lame", {"quality": VARIABLE_RATE, "write_xing": "0"}),
        ("ipod", "aac", {}),
        ("webm", "libopus", {}),
        ("webm", "libopus", {"live": "1"}),
        ("ogg", "libopus", {}),
    ],
)
def test_a_segment_of_compressed_audio_starts_where_it_should(container, codec, options):
    source = Source("x", encoded(container, codec, np.tile(SAMPLES, 2), **options))
    whole, part = decode_audio(source).samples, decode_audio(source, 4.5, 1.0).samples
    assert len(part) == RATE
    late = np.correlate(whole[4 * RATE : 6 * RATE], part).argmax() - RATE // 2
    assert abs(late) <= RATE // 1000


def test_a_rerun_inside_the_input_reads_none_of_its_output(clairvoix, tmp_path):
    old = write(tmp_path / "anna/old.wav", text=TEXT)
    for out in (tmp_path, tmp_path / "anna/out"):
        clairvoix("align", tmp_path, out, "--write", "trimmed")
        assert list(read_lines(out)) == ["anna-old"]
    old.rename(tmp_path / "anna/new.wav")
    assert clairvoix("align", tmp_path, out, "--text", TEXT).status == 0
    assert list(read_lines(out)) == ["anna-new"]
    assert not [path for path in out.rglob("*") if "old" in path.name or "trimmed" in path.name]


@pytest.mark.parametrize("terminal", [False, True])
def test_long_work_shows_progress(clairvoix, tmp_path, monkeypatch, terminal):
    shown = threading.Event()

    class Screen(io.StringIO):
        def isatty(self):
            return terminal

        def flush(self):
            shown.set()

    def slow_open(source, open_file=Source.open):
        assert shown.wait(60)
        return open_file(source)

    monkeypatch.setattr(Source, "open", slow_open)
    monkeypatch.setattr(f"clairvoix.progress.{'BAR' if terminal else 'LINE'}_SECONDS", 0.05)
    monkeypatch.setattr(sys, "stderr", screen := Screen())
    assert clairvoix("align", PATH, tmp_path, "--text", TEXT).status == 0
    assert "0/1" in screen.getvalue()
    assert ("\r" in screen.getvalue()) == terminal


def test_reading_input_imports_nothing_slow():
    program = (
        "import pathlib, sys\n"
        "from clairvoix.data import audio, inputs\n"
        "audio.read_audio(*inputs.read_input(pathlib.Path(sys.argv[1])))\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, PATH], text=True).split()
    assert "soundfile" in loaded
    assert not {"lhotse", "scipy", "sklearn", "torch", "av"} & set(loaded)
