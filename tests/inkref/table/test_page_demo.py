"""`inkref demo` in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.inkref.table.evening import press
from tools.screenshots import closest_call, show_dispute

pytestmark = pytest.mark.slow


def test_a_newcomer_watches_both_samples_and_settles_a_dispute(inkref, visit, shoot):
    server = inkref("demo")
    page = visit(server.url)
    expect(page.get_by_text("The referee has just read this frame again, and made the same call.")).to_be_visible()
    expect(page.locator(".drawing")).not_to_have_count(0)
    shoot(page, "demo-start")
    page.locator(".board").click(position={"x": 300, "y": 30})  # touching the board stops the game
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()

    show_dispute(page, *closest_call(server.base, "sample:draw"))
    expect(page.locator(".ruling")).to_contain_text(re.compile(r"has a range of [\d.]+ cm and .* cm away"))
    page.get_by_role("slider").press("End")
    expect(page.locator(".result h2")).to_contain_text("win")

    press(page, "Watch Creature Battles")
    expect(page.locator(".creature")).not_to_have_count(0)
    expect(page.locator(".playing-card.back")).not_to_have_count(0)
    shoot(page, "demo-creatures")
    page.get_by_role("slider").press("End")
    expect(page.locator(".battle .face")).to_have_count(6)
    expect(page.locator(".stage image, .stage img, .stage canvas")).to_have_count(0)
    shoot(page, "demo-battle")
    fetched = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    assert all(address.startswith((server.base, "blob:")) for address in fetched)
