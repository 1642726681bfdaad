import io
import struct
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from vision.errors import VisionError
from vision.sources.photos import decode_photo, open_photo

PICTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (3, 4, 3), np.uint8), (80, 60))
RGB = Image.fromarray(PICTURE[..., ::-1])


@pytest.mark.parametrize("name", ["a.png", "a.webp", "a.tiff", "a.bmp", "доска 白板.PNG"])
def test_lossless_formats_open_exactly(tmp_path, name):
    RGB.save(tmp_path / name, lossless=True)
    assert np.array_equal(open_photo(tmp_path / name), PICTURE)


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
def test_a_jpeg_opens_whatever_it_is_called(tmp_path, mode):
    RGB.convert(mode).save(tmp_path / "a.png", "JPEG", quality=98, subsampling=0)
    assert cv2.absdiff(open_photo(tmp_path / "a.png"), PICTURE).mean() < 2


def test_a_phones_jpeg_with_a_second_picture_in_it_opens(tmp_path):
    RGB.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[RGB.resize((8, 6))], quality=98, subsampling=0)
    assert cv2.absdiff(open_photo(tmp_path / "a.jpg"), PICTURE).mean() < 2


@pytest.mark.parametrize(("orientation", "turn_deg"), [(3, 180), (6, 90), (8, 270)])
def test_exif_turns_the_picture_upright(tmp_path, orientation, turn_deg):
    exif = Image.Exif()
    exif[0x0112] = orientation
    RGB.rotate(turn_deg, expand=True).save(tmp_path / "a.png", exif=exif)
    assert np.array_equal(open_photo(tmp_path / "a.png"), PICTURE)


def test_a_tag_of_the_wrong_type_does_not_stop_the_picture_being_turned():
    entries = struct.pack(">HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack(">HHI4s", 0x0128, 2, 2, b"2")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + entries + bytes(4)
    RGB.rotate(90, expand=True).save(file := io.BytesIO(), "JPEG", exif=exif, quality=98, subsampling=0)
    assert cv2.absdiff(decode_photo(file.getvalue()), PICTURE).mean() < 2


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_is_whole_without_its_end_marker_and_not_without_more(progressive):
    RGB.save(file := io.BytesIO(), "JPEG", progressive=progressive)
    assert np.array_equal(decode_photo(file.getvalue()[:-2]), decode_photo(file.getvalue()))
    with pytest.raises(VisionError, match="cut short"):
        decode_photo(file.getvalue()[:-60])


def test_sixteen_bits_are_scaled(tmp_path):
    cv2.imwrite(str(tmp_path / "colour.png"), PICTURE.astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "grey.png"), PICTURE[..., 0].astype(np.uint16) * 257)
    assert np.array_equal(open_photo(tmp_path / "colour.png"), PICTURE)
    assert np.array_equal(open_photo(tmp_path / "grey.png")[..., 1], PICTURE[..., 0])


def test_what_is_transparent_is_white(tmp_path):
    alpha = np.full((60, 80), 255, np.uint8)
    alpha[:10] = 0
    cv2.imwrite(str(tmp_path / "a.png"), np.dstack([PICTURE, alpha]))
    opened = open_photo(tmp_path / "a.png")
    assert (opened[:10] == 255).all()
    assert np.array_equal(opened[10:], PICTURE[10:])


def test_heic_without_its_extra_names_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(40))
    with pytest.raises(VisionError, match="pillow-heif"):
        open_photo(tmp_path / "a.heic")


def test_heic_opens_with_its_extra(tmp_path):
    heif = pytest.importorskip("pillow_heif", reason="the optional heic extra is not installed")
    heif.from_pillow(RGB).save(tmp_path / "a.heic", quality=95)
    assert cv2.absdiff(open_photo(tmp_path / "a.heic"), PICTURE).mean() < 4


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_a_truncated_file_is_refused(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    RGB.save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(VisionError, match="cut short"):
        open_photo(path)


@pytest.mark.parametrize("content", [b"", b"hello", b"%PDF-1.4\n"])
def test_what_is_no_picture_is_refused(tmp_path, content):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(VisionError, match="not a picture"):
        open_photo(tmp_path / "a.jpg")


@pytest.mark.parametrize("side_px", [10_001, 60_000])
def test_over_100_megapixels_is_refused_from_the_header_alone(tmp_path, side_px):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side_px, side_px, 8, 2, 0, 0, 0))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b""))
    with pytest.raises(VisionError, match="100 megapixels"):
        open_photo(tmp_path / "a.png")


def test_damage_anywhere_gives_a_picture_or_a_message(tmp_path):
    rng, refused = np.random.default_rng(1), 0
    for suffix in (".jpg", ".png", ".webp", ".tiff") * 25:
        RGB.save(path := tmp_path / f"a{suffix}")
        content = np.frombuffer(path.read_bytes(), np.uint8).copy()
        content[rng.integers(0, min(len(content), 300), 3)] = rng.integers(0, 256, 3)
        path.write_bytes(content.tobytes())
        try:
            assert open_photo(path).shape[2] == 3
        except VisionError:
            refused += 1
    assert refused > 20
