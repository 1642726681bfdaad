"""Creature Battles in a real browser, against the real command."""

import pytest
from playwright.sync_api import expect

from cards.playing.taught import save_lessons
from inkref.games.creatures.decks import deck_path
from inkref.sessions.folder import read
from tests.inkref.table.evening import client, moved_on, photo, press, view
from tools.screenshots import kept_under

pytestmark = pytest.mark.slow

PARTS = ("head", "body", "feet")


def test_a_whole_game_with_a_real_deck_told_by_hand(inkref, visit, shoot, tmp_path, monkeypatch):
    for name, value in kept_under(tmp_path).items():
        monkeypatch.setenv(name, value)
    deck_path("Skat cards").parent.mkdir(parents=True)
    save_lessons([], deck_path("Skat cards"))
    url = inkref("play").url
    page = visit(url + "#setup")
    page.get_by_role("button", name="Creature Battles").click()
    page.get_by_label("Player 1").fill("Ana")
    page.get_by_label("Player 2").fill("Ben")
    page.get_by_role("button", name="A real deck").click()
    page.get_by_role("group", name="Taught decks").get_by_role("button").click()
    shoot(page, "creatures-rules")
    press(page, "Next")
    page.get_by_role("button", name="Take one after each move").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo(0).jpeg}
    )
    expect(page.get_by_text("Waiting for a photo")).to_have_count(0)
    press(page, "Next")
    first = page.locator(".area polygon").nth(1).get_attribute("points")
    page.get_by_label("Ben sits at the").select_option("top")
    expect(page.locator(".area polygon").nth(1)).not_to_have_attribute("points", first)
    shoot(page, "creatures-areas")
    press(page, "Check the cards")
    expect(page.get_by_role("dialog")).to_contain_text("No face-up card can be made out.")
    shoot(page, "creatures-check")
    page.keyboard.press("Escape")
    press(page, "Start the game")
    expect(page.locator(".creature")).to_have_count(2)
    assert [area["facing"] for area in view(url)["table"]["areas"]] == [90, 180]
    assert deck_path(read(next((tmp_path / "sessions").iterdir())).plan.deck) == deck_path("Skat cards")
    with client(url) as table:
        assert table.get("game/board.jpg").status_code == 404  # a table of cards is never shown

    press(page, "Menu")
    press(page, "Change the camera or the areas")
    page.get_by_role("button", name="No camera").click()
    for high, low in (("A", "2"), ("K", "3"), ("Q", "4")):
        for name in ("Ana", "Ben"):
            for part in PARTS:
                moved_on(page, page.get_by_role("button", name=f"{name}’s {part}: missing").click)
        shoot(page, "creatures-real")
        press(page, "Ana against Ben")
        for name, rank in (("Ana", high), ("Ben", low)):
            for part, suit in zip(PARTS, "SHC", strict=True):
                page.get_by_role("dialog").get_by_label(f"{name}’s {part}").select_option(rank + suit)
        moved_on(page, lambda: press(page, "Settle it"))
        expect(page.locator(".battle footer h2")).to_have_text("Ana wins the battle, 3–0")
        if high == "K":
            press(page, "Correct the 3 of spades")
            shoot(page, "creatures-pack")
            moved_on(page, lambda: press(page, "ace of diamonds"))
            expect(page.locator(".battle footer h2")).to_have_text("Ana wins the battle, 2–1")
            shoot(page, "creatures-battle")
        press(page, "Go on")
    expect(page.locator(".result h2")).to_have_text("Ana wins!")
    press(page, "Rematch")
    expect(page.get_by_role("img", name="0 of 3 victories")).to_have_count(2)
