import struct

import numpy as np
import pytest
from PIL import ExifTags, Image

from tools.footage.film import save_video
from vision.errors import VisionError
from vision.sources.frames import Frame, Trouble
from vision.sources.opening import open_source


def video(path, seconds, fps):
    levels = range(seconds * fps)
    return save_video((Frame(0, np.full((48, 64, 3), level, np.uint8)) for level in levels), path, fps)


@pytest.mark.parametrize("suffix", [".avi", ".mp4"])
def test_a_video_gives_ten_frames_a_second_with_their_own_times(tmp_path, suffix):
    frames = list(open_source(str(video(tmp_path / f"a{suffix}", 2, 30).rename(tmp_path / f"é 100%{suffix}"))))
    assert [frame.t for frame in frames] == pytest.approx(np.arange(20) / 10, abs=0.001)
    assert [frame.picture[0, 0, 1] for frame in frames] == pytest.approx(range(0, 60, 3), abs=4)


def test_a_video_that_is_cut_short_says_so(tmp_path):
    path = video(tmp_path / "a.avi", 20, 10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 93 // 100])
    first, *_, last = open_source(str(path))
    assert isinstance(first, Frame)
    assert "cut short" in last.message
    assert last.lost


def test_frames_that_a_lossless_trim_hides_are_no_damage(tmp_path):
    content = bytearray(video(tmp_path / "a.mp4", 8, 10).read_bytes())
    edit = content.index(b"elst") + 12
    scale = int.from_bytes(content[content.index(b"mdhd") + 16 :][:4])
    content[edit : edit + 8] = struct.pack(">II", 3000, 5 * scale)  # show three seconds, from the fifth
    (tmp_path / "a.mp4").write_bytes(content)
    assert [type(item) for item in open_source(str(tmp_path / "a.mp4"))] == [Frame] * 30


def test_oblong_pixels_are_made_square(tmp_path):
    content = bytearray(video(tmp_path / "a.mp4", 1, 10).read_bytes())
    width = content.index(b"tkhd") + 80
    content[width : width + 4] = struct.pack(">I", 96 << 16)  # as it is to be shown
    (tmp_path / "a.mp4").write_bytes(content)
    assert next(iter(open_source(str(tmp_path / "a.mp4")))).picture.shape == (48, 96, 3)


@pytest.mark.parametrize(
    ("times", "order"),
    [
        ({1: "20:02:00", 98: "20:00:00", 99: "20:01:00"}, [98, 99, 1]),
        ({1: "20:02:00", 98: "20:00:00", 99: None}, [1, 98, 99]),
        ({1: "20:00:00", 98: "20:00:00", 99: "  :  :  "}, [1, 98, 99]),
    ],
)
def test_photos_go_by_the_camera_s_times_when_every_one_has_one(tmp_path, times, order):
    for number, time in times.items():
        exif = Image.Exif()
        if time:
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2026:01:01 {time}"
        Image.new("L", (8, 8), number).save(tmp_path / f"IMG_{number:04}.JPG", exif=exif, quality=100)
    assert [frame.picture[0, 0, 0] for frame in open_source(str(tmp_path))] == order


@pytest.mark.parametrize(("name", "content"), [("a.mp4", b""), ("a.mp4", b"\0" * 5000), ("a.txt", b"notes\n" * 2000)])
def test_a_file_that_is_no_video_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(VisionError, match="not a video"):
        list(open_source(str(tmp_path / name)))


def test_a_folder_is_read_in_counting_order_and_a_bad_photo_is_passed_over(tmp_path):
    for level in 10, 9, 100:
        Image.new("L", (8, 8), level).save(tmp_path / f"Turn {level}.PNG")
    for name in "turn 11.jpg", "._turn 9.png", "notes.txt":
        (tmp_path / name).write_text("no picture")
    nine, ten, eleven, hundred = open_source(str(tmp_path))
    assert [(it.picture[0, 0, 0], it.still) for it in (nine, ten, hundred)] == [(9, True), (10, True), (100, True)]
    assert isinstance(eleven, Trouble)
    assert "turn 11.jpg" in eleven.message
    assert eleven.lost


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(VisionError, match="no photos"):
        open_source(str(tmp_path))
