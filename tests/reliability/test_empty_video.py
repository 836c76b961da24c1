from tests.capture.clips import numbered, write_clip


def test_a_cut_off_video_with_nobody_in_it_is_idle_and_says_that_it_is_cut_off(run, model, tmp_path):
    path = write_clip(tmp_path / "room.MKV", numbered(40), format="matroska")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    result = run("recognize", "--json", path)
    (row,) = result.rows
    assert (result.status, row["action"], row["events"]) == (0, "idle", [])
    assert "room.MKV is cut off" in row["warning"] == result.err.strip()
