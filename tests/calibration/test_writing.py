import io
import os
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from calibration.writing import WriteError, write_output, write_whole


def picture(suffix, level):
    file = io.BytesIO()
    Image.new("RGB", (32, 24), (level,) * 3).save(file, Image.registered_extensions()[suffix])
    return file.getvalue()


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".gif", ".webp"])
def test_a_marked_picture_opens_and_is_replaced_by_the_next(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    for level in 50, 200:
        write_output(path, picture(suffix, level))
        assert np.array(Image.open(path).convert("L")).mean() == pytest.approx(level, abs=2)
        assert cv2.imread(str(path)).mean() == pytest.approx(level, abs=2)


def test_a_marked_pdf_opens(tmp_path):
    canvas = Canvas(file := io.BytesIO())
    canvas.drawString(9, 9, "Hello")
    canvas.save()
    write_output(tmp_path / "a.pdf", file.getvalue())
    assert pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range() == "Hello"


@pytest.mark.parametrize("name", ["mine.png", "mine.pdf", "mine.csv"])
def test_a_user_s_file_is_replaced_only_by_force(tmp_path, name):
    (path := tmp_path / name).write_bytes(b"mine")
    with pytest.raises(WriteError, match="--force"):
        write_output(path, picture(".png", 9))
    assert path.read_bytes() == b"mine"
    write_output(path, picture(".png", 9), force=True)
    write_output(path, picture(".png", 9))
    assert path.read_bytes().startswith(b"\x89PNG")


def test_an_output_that_was_edited_is_the_user_s(tmp_path):
    write_output(path := tmp_path / "deck.yaml", b"name: Ours\n")
    path.write_bytes(path.read_bytes().replace(b"Ours", b"Mine"))
    with pytest.raises(WriteError, match="left alone"):
        write_output(path, b"name: Ours\n")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_not_even_force_replaces_what_is_no_file(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    with pytest.raises(WriteError, match="not a file"):
        write_output(tmp_path / "pipe.png", picture(".png", 9), force=True)


def test_a_rename_that_is_held_up_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")], Path.replace

    def held(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    write_whole(tmp_path / "a", b"new")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"new")]
