import errno
import os
import resource
import shutil
import tracemalloc
from pathlib import Path

import pytest
from rich.console import Console

from gcnformer.files import DEMO_CLIP
from tests.puppet import raising, save_plain_table


def test_json_is_one_line_for_each_input(run, model, table, tmp_path):
    still = save_plain_table(tmp_path / "still.csv", raising(1, up=(0, 0)))
    result = run("recognize", "--json", table, still)
    first, second = result.rows
    assert (result.status, result.err) == (0, "")
    assert (first["source"], first["duration"], first["action"]) == (str(table), 4.0, "wave")
    (event,) = first["events"]
    assert list(event) == ["person", "action", "start", "end", "confidence"]
    assert (event["start"], event["end"]) == pytest.approx((1.0, 2.5), abs=0.9)
    assert (second["action"], second["events"]) == ("idle", [])
    assert max(model.batches) > 16


def test_fps_sets_the_times_of_a_table(run, model, table):
    assert run("recognize", "--json", "--fps", 15, table).rows[0]["duration"] == 8.0


def test_bad_inputs_get_a_line_each_and_stop_no_other(run, model, table, tmp_path):
    contents = {"empty.mp4": "", "text.mp4": "hello " * 99, "prices.csv": "a,b\n1,2\n", "huge.skeleton": "1000000000\n"}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "bare").mkdir()
    bad = [tmp_path / name for name in (*contents, "missing.avi", "bare", "long" * 99)]
    result = run("recognize", "--json", *bad, table)

    assert result.status == 1
    assert [row["source"] for row in result.rows] == [*map(str, bad), str(table)]
    assert all(row["source"] in row["error"] for row in result.rows[:-1])
    assert result.err.splitlines() == [row["error"] for row in result.rows[:-1]]
    assert result.rows[-1]["action"] == "wave"


def test_an_empty_name_is_not_the_current_folder(run, model, table, monkeypatch):
    monkeypatch.chdir(table.parent)
    assert run("recognize", "--json", "").rows == [{"source": "", "error": "an input's name is empty"}]


def test_a_locked_subfolder_is_named(run, model, table, monkeypatch):
    (locked := table.with_name("zoo")).mkdir()
    scandir = os.scandir

    def refusing(path):  # permissions do not stop root
        if Path(path) == locked:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    read, refused = run("recognize", "--json", table.parent).rows
    assert (read["action"], refused["error"]) == ("wave", f"{locked} cannot be read: Permission denied")


def test_a_password_is_not_repeated(run):
    result = run("recognize", "--json", "rtsp://me:hunter2@127.0.0.1/live")
    assert result.status == 1
    assert "hunter2" not in result.out + result.err


@pytest.mark.parametrize(
    "option",
    ["--people=0", "--fps=nan", "--size=big", "--streams=arm", "--formats=doc", "--device=toaster", "--model=absent"],
)
def test_a_bad_option_gets_one_line(run, table, option):
    result = run("recognize", option, table, table)
    assert (result.status, result.out) == (1, "")
    (line,) = result.err.splitlines()
    assert option.split("=")[1] in line


def test_names_stay_text_in_the_terminal(run, model, table, monkeypatch):
    terminal = Console(stderr=True, force_terminal=True, _environ={"TERM": "xterm"})
    monkeypatch.setattr("app.commands.recognize.messages", terminal)
    model.action = "[/bold]:smile:\x1b[2J"
    result = run("recognize", table.rename(table.with_name("[red]x.csv")))
    assert "[red]x.csv" in result.out
    assert "[/bold]:smile: [2J" in result.out
    assert "1/1 [red]x.csv" in result.err  # the progress bar


def test_output_overwrites_nothing_and_same_names_do_not_collide(run, model, table, tmp_path):
    shutil.copytree(table.parent, tmp_path / "other")
    output = tmp_path / "out"
    output.mkdir()
    (output / "take.events.csv").write_text("mine")
    result = run("recognize", "--json", "--output", output, "--formats=csv,vtt", table.parent, tmp_path / "other")

    assert [[Path(file).name for file in row["files"]] for row in result.rows] == [
        ["take-2.events.csv", "take-2.events.vtt"],
        ["take-3.events.csv", "take-3.events.vtt"],
    ]
    assert len(list(output.iterdir())) == 5
    assert (output / "take.events.csv").read_text() == "mine"


def test_exported_landmarks_read_back_to_the_same_events(run, model, table, tmp_path):
    (first,) = run("recognize", "--json", "--fps=23", "--size=90x160", "--output", tmp_path / "a" / "b", table).rows
    assert len(first["files"]) == 5
    assert all(Path(file).stat().st_size for file in first["files"])
    (again,) = run("recognize", "--json", first["files"][-1]).rows
    assert again["events"] == first["events"] != []
    assert again["duration"] == first["duration"]


def test_an_output_folder_that_cannot_be_made_is_refused_at_once(run, model, table):
    result = run("recognize", "--output", table / "results", table)
    assert (result.status, model.batches) == (1, [])
    assert result.err == f"{table / 'results'} cannot be written: Not a directory\n"


def test_a_disk_that_fills_leaves_no_broken_file(run, model, table, tmp_path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, before[1]))
    try:
        result = run("recognize", "--output", tmp_path / "out", "--formats=landmarks", table)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert result.status == 1
    assert result.err.endswith("cannot be written: File too large\n")
    assert not list((tmp_path / "out").iterdir())


def test_ctrl_c_is_quiet(run, model, table, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    model.logits = interrupt
    result = run("recognize", "--output", tmp_path / "out", table)
    assert (result.status, result.out, result.err.strip()) == (130, "", "")
    assert not list((tmp_path / "out").iterdir())


def test_memory_does_not_grow_with_the_input(run, model, table, monkeypatch):
    monkeypatch.setattr("gcnformer.pipeline._AHEAD", 120)
    text, peaks = table.read_text(), []
    run("recognize", table)
    for repeats in (10, 40):
        table.write_text(text * repeats)
        tracemalloc.start()
        result = run("recognize", "--json", table)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert len(result.rows[0]["events"]) == repeats
    assert peaks[1] < 1.3 * peaks[0]


def test_the_demo_clip_has_a_wave(run):
    """Real decoding, real MediaPipe and the default weights."""
    result = run("recognize", "--json", "--device=cpu", DEMO_CLIP)
    assert (result.status, result.err) == (0, "")
    assert "wave" in [event["action"] for event in result.rows[0]["events"]]


def test_an_ntu_file_exports_and_reads_back(run, model, tmp_path):
    lines = ["120"]
    for frame in raising(fps=30):
        joints = [f"{3.2 * (0.5 - x)} {2.4 * (0.5 - y)} 3" + " 0" * 8 + " 2" for x, y, _ in frame.people[1].points]
        lines += ["1", "7" + " 0" * 9, "25", *joints]
    path = tmp_path / "S001C001P001R001A023.skeleton"
    path.write_text("\n".join(lines) + "\n", newline="\r\n")
    (first,) = run("recognize", "--json", "--output", tmp_path, "--formats=landmarks", path).rows
    assert run("recognize", "--json", *first["files"]).rows[0]["events"] == first["events"] != []
