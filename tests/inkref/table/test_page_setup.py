"""Set-up in a real browser, against the real command."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from inkref.sessions.folder import read
from tests.inkref.table.evening import client, drag, photo, press, start, tap, use_photos, view
from tools.phone import Phone
from tools.render.camera import Camera
from tools.render.photo import photograph
from tools.render.scene import Board
from tools.screenshots import PHONE

pytestmark = pytest.mark.slow

CSV = "Name;Kind;Copies;Power;Range;Size;Hit points;Doodle\r\nTeapot;object;30;4;7,5;6;5;Dragon\r\n".encode("utf-8-sig")


def pick(page, name):
    page.get_by_role("button", name=name).first.click()


def upload(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def drag_handle(page, name, to_px, shape):
    """To a pixel of the camera's picture."""
    page.get_by_role("button", name=name).hover()
    box = page.locator(".preview > canvas").bounding_box()
    page.mouse.down()
    page.mouse.move(*(box[at] + box[side] * (px + 0.5) / n for at, side, px, n in zip(
        "xy", ("width", "height"), to_px, shape[1::-1], strict=True)), steps=3)  # fmt: skip
    page.mouse.up()


def plan_of(url, home):
    return read(home / "sessions" / view(url)["name"]).plan


def test_a_draft_is_checked_at_each_field_and_survives_back_reload_and_a_restart(inkref, visit, shoot, tmp_path):
    server = inkref("play")
    page = visit(server.url, PHONE)
    pick(page, "New game")
    expect(page.get_by_text("What are we playing?")).to_be_visible()
    shoot(page, "phone-setup-game")
    pick(page, "Draw!")
    expect(page.get_by_text("No webcam is plugged in")).to_be_visible()
    shoot(page, "phone-setup-camera")
    pick(page, "No camera")
    page.get_by_label("The board’s size").fill("ninety")
    expect(page.locator(".fault")).to_contain_text("ninety")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.get_by_label("The board’s size").fill("60 x 45")
    press(page, "Next")

    expect(page.get_by_role("group", name="Deck").get_by_role("button").first).to_contain_text("Kitchen Sink")
    expect(page.get_by_role("group", name="Deck").get_by_role("button").first).to_have_attribute("aria-pressed", "true")
    page.get_by_role("group", name="Players").get_by_role("button", name="3").click()
    page.get_by_label("A bot goes first").check()
    expect(page.get_by_text("To suit this board")).to_be_visible()
    upload(page, "Open a deck", "tea & <b>.csv", CSV)
    expect(page.get_by_role("button", name="From tea & <b>.csv")).to_have_attribute("aria-pressed", "true")
    page.locator("summary", has_text="House rules").click()
    upload(page, "Open a house-rule file", "ours.yaml", b"Hit points: yes\nhand size: 4\n")
    expect(page.get_by_label("Cards in a hand")).to_have_value("4")
    page.get_by_label("Gap between territories").fill("200")
    expect(page.locator(".rule", has_text="Gap between").locator(".fault")).to_contain_text("cannot seat 3 players")
    expect(page.locator("main")).not_to_contain_text("_")  # no name that only a file would use
    expect(page.get_by_role("button", name="Start the game")).to_be_disabled()
    shoot(page, "phone-setup-rules")
    page.get_by_label("Gap between territories").fill("")
    page.get_by_role("textbox", name="Round limit").fill("soon")
    expect(page.locator(".rule", has_text=re.compile("^Round limit")).locator(".fault")).to_contain_text("soon")
    page.get_by_label("Refill hands").uncheck()  # which hides that field, and its fault with it
    pick(page, "Revised")  # as it already is
    expect(page.get_by_role("button", name="Start the game")).to_be_enabled()

    page.go_back()
    expect(page.get_by_label("The board’s size")).to_have_value("60 x 45")
    page.go_forward()
    server.process.kill()
    server.process.wait()
    url = inkref("play", "--port", str(httpx.URL(server.url).port)).url
    page.reload()
    expect(page.locator("summary")).to_have_text("House rules (3 changes)")
    assert view(url) is None and not (tmp_path / "settings" / "setup.json").exists()
    press(page, "Start the game")
    expect(page.locator(".game")).to_be_visible()
    plan = plan_of(url, tmp_path)
    assert (plan.board_cm, plan.players, plan.bots, plan.deck[0].range_cm) == ((60, 45), 3, (0,), 7.5)
    assert (plan.options.hit_points, plan.options.hand_size, plan.options.refill) == (True, 4, False)
    assert plan.options.scale < 1
    tap(url, kind="begin", names=["Ana", "Ben"])
    expect(page.locator(".hand .card .doodle path").first).to_be_attached()  # the dragon, in place of a letter


def test_the_board_is_found_checked_by_a_ruler_and_given_a_card_spot(inkref, visit, shoot, tmp_path):
    url, taken = inkref("play").url, photo(0)
    page = visit(url + "#setup")
    pick(page, "Draw!")
    pick(page, "Take one after each move")
    upload(page, "Choose a photo", "a.jpg", taken.jpeg)
    expect(page.get_by_text("Waiting for a photo")).to_have_count(0)
    shoot(page, "setup-camera")
    press(page, "Next")
    expect(page.get_by_text("Now type its size")).to_be_visible()
    shoot(page, "setup-board-asks")
    page.get_by_label("The board’s size").fill("120 x 60")
    expect(page.locator(".found")).to_contain_text("90 x 60")  # the shape that it sees
    expect(page.locator("main")).not_to_contain_text("--")
    page.get_by_label("The board’s size").fill("99 x 66")  # the right shape, and a tenth too large
    expect(page.get_by_text(re.compile("Checks: "))).to_be_visible()

    corner = page.get_by_role("button", name="Top left corner")
    found = corner.bounding_box()
    drag_handle(page, "Top left corner", taken.view.to_px([(2, 2)])[0], taken.image.shape)
    page.go_back()
    page.go_forward()
    expect(page.get_by_text("The board is found: ")).to_be_visible()
    assert corner.bounding_box() == pytest.approx(found, abs=2)  # it snapped back to the frame

    press(page, "Check against a ruler")
    for name, at_px in zip(("The first mark", "The second mark"), taken.view.to_px([(20, 15), (60, 45)]), strict=True):
        drag_handle(page, name, at_px, taken.image.shape)
    ruler = page.get_by_role("region", name="Ruler")
    for reading, verdict in (("55", "They agree"), ("55 c", "Cannot read"), ("500 mm", "They do not agree")):
        page.get_by_label("What your ruler says").fill(reading)
        expect(ruler.get_by_role("status")).to_contain_text(verdict)
    upload(page, "Another photo", "b.jpg", taken.jpeg)
    expect(ruler.get_by_role("status", include_hidden=True)).to_be_empty()  # it was of marks on the last photo
    for name, at_px in zip(("The first mark", "The second mark"), taken.view.to_px([(20, 15), (60, 45)]), strict=True):
        drag_handle(page, name, at_px, taken.image.shape)
    shoot(page, "setup-ruler")
    press(page, "Use the ruler’s length")
    expect(page.get_by_text("was not used")).to_be_visible()
    shoot(page, "setup-board")
    before = corner.get_attribute("style")
    upload(page, "Another photo", "c.jpg", photograph(Board((90, 60)), Camera(tilt_deg=16, from_deg=60)).jpeg)
    expect(corner).not_to_have_attribute("style", before)
    expect(page.get_by_text("was not used")).to_be_visible()  # the ruler still holds from another place
    press(page, "Next")

    pick(page, "Printed cards")
    shoot(page, "setup-rules")
    press(page, "Next")
    expect(page.locator(".handle")).to_have_count(2)
    drag(page, (81.5, 53), (66, 30), board=".straight > svg >> nth=0")
    expect(page.get_by_text("A territory goes there")).to_be_visible()
    drag(page, (66, 30), (45, 50), board=".straight > svg >> nth=0")
    shoot(page, "setup-spot")
    press(page, "Start the game")
    expect(page.locator(".board image")).to_be_attached()  # the photo that it was set up on
    plan = plan_of(url, tmp_path)
    assert plan.board_cm == pytest.approx((90, 60), abs=0.8)
    assert plan.spot_cm == pytest.approx((38, 44.5, 52, 55.5), abs=1)


def test_on_a_phone_a_drag_moves_the_corner_and_never_the_page(inkref, visit, shoot):
    url = inkref("play").url
    use_photos(url, photo(0).jpeg)
    page = visit(url + "#setup/board", PHONE)
    expect(page.get_by_text("Now type its size")).to_be_visible()
    shoot(page, "phone-setup-board")
    corner, screen = page.get_by_role("button", name="Bottom left corner"), page.context.new_cdp_session(page)
    assert page.evaluate("document.documentElement.scrollHeight > innerHeight")
    x, y = (corner.bounding_box()[axis] + 15 for axis in "xy")
    for kind, up_px in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - up_px}]})
    page.wait_for_function("([it, y]) => it.getBoundingClientRect().y < y", arg=[corner.element_handle(), y - 70])
    assert page.evaluate("scrollY") == 0


def test_a_set_up_that_is_abandoned_changes_nothing(inkref, visit, tmp_path):
    url = inkref("play").url
    use_photos(url, photo(2).jpeg)
    start(url)
    page = visit(url)
    expect(page.get_by_text("2 of 2 seen")).to_be_visible()
    before, remembered = view(url), (tmp_path / "settings" / "setup.json").read_bytes()

    page.goto(url + "#camera")
    expect(page.get_by_role("button", name="Take one after each move")).to_have_attribute("aria-pressed", "true")
    pick(page, "A camera app")
    page.keyboard.press("Escape")
    with client(url) as table:
        table.post("setup/camera", json={}).raise_for_status()
    press(page, "Back")
    page.goto(url + "#setup/camera")
    upload(page, "Choose a photo", "a.jpg", photo(0).jpeg)
    press(page, "Next")
    page.get_by_label("The board’s size").fill("180 x 120")
    expect(page.get_by_text("The board is found: 180 × 120")).to_be_visible()
    assert view(url) == before and before["watched"]
    assert (tmp_path / "settings" / "setup.json").read_bytes() == remembered

    page.goto(url + "#home")
    pick(page, "Play again")
    page.get_by_role("dialog").get_by_role("button", name="Play again").click()
    expect(page.get_by_text("0 of 2 seen")).to_be_visible()
    assert plan_of(url, tmp_path).board_cm == (90, 60)


def test_the_board_step_follows_its_camera_through_a_late_start_and_a_restart(inkref, visit):
    with Phone(lambda count: photo(0).image ^ (count % 2), fps=3) as phone:
        phone.state = "off"
        server = inkref("play", "--source", phone.url.replace("//", "//ana:hush@") + "?token=hush")
        with client(server.url) as table:
            table.post("setup/scale", json={"size": "90x60", "size_is": "inner"})
        page = visit(server.url + "#setup/board")
        expect(page.locator(".preview > p")).to_contain_text(phone.address)
        expect(page.locator("body")).not_to_contain_text(re.compile("hush|ana|/video"))
        phone.state = "on"
        expect(page.get_by_text("The board is found: 90 × 60 cm.")).to_be_visible()
        press(page, "Next")
        expect(page.get_by_role("button", name="Start the game")).to_be_enabled()

        phone.state = "off"
        server.process.kill()
        server.process.wait()
        url = inkref("play", "--port", str(httpx.URL(server.url).port)).url
        expect(page.get_by_role("button", name="Go to Camera")).to_be_visible()
        expect(page.get_by_role("button", name="Start the game")).to_be_disabled()
        phone.state = "on"
        press(page, "Start the game")
        expect(page.locator(".board image")).to_be_attached()
        assert view(url)["watched"]
