import json
import subprocess
import sys

import pypdfium2
import pytest

pytestmark = pytest.mark.slow

DECK = "objects:\n- {name: Ant, power: 1, range: 20 mm, size: 3, copies: 9}"


def inkref(*words):
    return subprocess.run([sys.executable, "-m", "inkref", *map(str, words)], capture_output=True, text=True)


def test_a_users_deck_is_printed_with_its_copies(tmp_path):
    (tmp_path / "d.yaml").write_text(DECK)
    done = inkref(
        "print", "deck", "--deck", tmp_path / "d.yaml", "--paper", "Letter", "-o", tmp_path / "d.pdf", "--json"
    )
    assert (json.loads(done.stdout)["cards"], json.loads(done.stdout)["pages"]) == (9, 3)
    assert [page.get_size() for page in pypdfium2.PdfDocument(tmp_path / "d.pdf")] == [(612, 792)] * 3


def test_a_failure_leaves_the_users_files_as_they_were(tmp_path):
    deck, pdf = tmp_path / "d.yaml", tmp_path / "d.pdf"
    deck.write_text(DECK.replace("20 mm", "20"))
    pdf.write_text("old")
    assert inkref("print", "deck", "--deck", deck, "-o", deck).returncode == 2
    done = inkref("print", "deck", "--deck", deck, "-o", pdf)
    assert done.returncode == 1 and "'Ant' do not fit" in done.stderr
    assert pdf.read_text() == "old" and deck.read_text().startswith("objects")


def test_only_inkrefs_own_pdf_is_replaced_and_an_oversize_card_is_named(tmp_path):
    deck, pdf = tmp_path / "d.yaml", tmp_path / "d.pdf"
    deck.write_text(DECK.replace("20 mm", "7"))
    pdf.write_text("mine")
    assert "--force" in inkref("print", "deck", "--deck", deck, "-o", pdf).stderr and pdf.read_text() == "mine"
    done = inkref("print", "deck", "--deck", deck, "-o", pdf, "--force")
    assert "larger than poker size because of Ant. The next size down holds a range of 6.5 cm" in done.stdout
    assert inkref("print", "deck", "--deck", deck, "-o", pdf, "--backs").returncode == 0
