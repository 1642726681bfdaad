"""A phone as the camera, and Just measure, in a real browser whose camera is a film. HTTPS is on loopback only."""

import re
from functools import cache

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.inkref.table.evening import CANNON, CASTLE, DECK, HOMES, on_screen, photo, press, view
from tests.inkref.table.test_page_setup import drag_handle, pick, upload
from tools.fake_camera import Film, filming
from tools.render.camera import Camera
from tools.render.photo import photograph
from tools.render.scene import Board, Sheet
from tools.screenshots import LAPTOP, PATIENCE_MS, PHONE, tap_drawing

pytestmark = pytest.mark.slow

ON_LOOPBACK = ("play", "--address", "127.0.0.1")
POKER_CM = (6.35, 8.89)


def card_back():
    card = np.full((round(40 * POKER_CM[1]), round(40 * POKER_CM[0]), 3), 238, np.uint8)
    card[14:-14, 14:-14] = (50, 40, 170)
    return card


@cache
def wall(drawings=0, card_at_cm=None):
    """The middle of a board so large that no edge of it is in view."""
    held = [Sheet(card_back(), card_at_cm, POKER_CM[0], 8)] if card_at_cm else []
    board = Board((90, 60), [*HOMES, CANNON, CASTLE][:drawings], sheets=held)
    return photograph(board, Camera(tilt_deg=6, fill=1.5))


def scan(page, label):
    png = page.get_by_role("img", name=f"QR code for {label}").screenshot()
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(np.frombuffer(png, np.uint8), 0))[0]


def figures(panel):
    return map(float, re.search(r"([\d.]+) ± ([\d.]+)", panel.inner_text()).groups())


def opened(browser, url, size):
    page = browser.new_page(**size, ignore_https_errors=True)  # as a person does who taps through the warning
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: pytest.fail(error.stack))
    page.goto(url)
    return page


def test_a_host_with_only_a_phone_and_a_playing_card_reaches_a_ruling(inkref, browser, visit, shoot, tmp_path):
    url, film = inkref(*ON_LOOPBACK).url, Film(tmp_path / "film.y4m", wall().image)
    table = visit(url + "#setup")
    pick(table, "Draw!")
    pick(table, "Scan a code")
    link = scan(table, "the camera")
    shoot(table, "setup-phone")
    with filming(browser, film) as phones:
        phone = opened(phones, link, PHONE)
        expect(phone.get_by_text("This connection is not private")).to_be_visible()
        shoot(phone, "phone-camera-warning")
        phone.get_by_role("link", name="Use the live camera").click()
        expect(phone.get_by_text("The table sees this.")).to_be_visible()
        assert phone.url.startswith("https://127.0.0.1:")
        shoot(phone, "phone-camera")
        press(table, "Next")

        expect(table.get_by_text("No frame is in view")).to_be_visible()
        press(table, "A playing card")
        for caught in range(1, 10):
            spot = table.locator(".next-place").evaluate("it => [it.style.left, it.style.top].map(parseFloat)")
            at_cm = wall().view.to_cm(np.array([spot]) / 100 * wall().image.shape[1::-1])[0]
            film.show(wall(0, tuple(at_cm.round())).image)
            expect(table.locator(".caught polygon")).to_have_count(caught)
            shoot(table, f"setup-card-{caught}")
            if not table.locator(".next-place").count():
                break
        expect(table.get_by_text("The play area is ")).to_be_visible()
        film.show(wall().image)
        for corner, at_cm in (("Top left corner", (12, 14)), ("Bottom right corner", (78, 46))):
            drag_handle(table, corner, wall().view.to_px([at_cm])[0], wall().image.shape)
            expect(table.get_by_text("The play area is ")).to_be_visible()
        expect(table.get_by_text(re.compile(r"The play area is 6[567]\S* × 3[123]"))).to_be_visible()
        shoot(table, "setup-card")
        press(table, "Next")
        upload(table, "Open a deck", "giants.yaml", DECK.encode())
        table.locator("summary", has_text="House rules").click()
        table.get_by_label("Gap between territories").fill("30")
        press(table, "Start the game")

        expect(table.get_by_text("0 of 2 seen")).to_be_visible()
        film.show(wall(2).image)
        expect(table.get_by_text("2 of 2 seen")).to_be_visible()
        press(table, "Begin")
        table.locator(".hand .card").first.click()
        press(table, "Play it")

        phone.context.set_offline(True)
        expect(phone.get_by_text("The table does not answer")).to_be_visible()
        expect(table.locator(".trouble")).to_contain_text("stopped sending")
        film.show(wall(3).image)
        phone.context.set_offline(False)
        expect(table.locator(".trouble")).to_have_count(0)
        expect(table.locator(".drawing")).to_have_count(3)

    _, enemy, cannon = (drawing["id"] for drawing in view(url)["table"]["drawings"])
    tap_drawing(table, cannon)
    tap_drawing(table, enemy)
    dispute = table.get_by_role("region", name="Dispute")
    expect(dispute).to_contain_text("In range")
    cm, margin_cm = figures(dispute.locator(".figures"))
    assert abs(cm - CANNON.gap_cm(HOMES[1])) <= margin_cm + 0.05 < 1


def test_a_phone_that_refuses_https_sends_photos_and_this_browser_can_take_over(inkref, browser, shoot, tmp_path):
    with filming(browser, Film(tmp_path / "film.y4m", photo(2).image)) as laptop:
        table = opened(laptop, inkref(*ON_LOOPBACK).url + "#setup/camera", LAPTOP)
        pick(table, "Scan a code")
        phone = opened(laptop, table.get_by_role("link", name="Link for the camera").get_attribute("href"), PHONE)
        upload(phone, "Take a photo", "a.jpg", photo(0).jpeg)
        expect(phone.get_by_text("Photo 1 arrived")).to_be_visible()
        phone.close()
        press(table, "Next")
        press(table, "90 x 60 cm")
        pick(table, "Inside the frame")
        expect(table.get_by_text("The board is found: 90 × 60 cm.")).to_be_visible()

        press(table, "Back")
        with table.expect_request("**/api/frame?*"):
            pick(table, "This browser")
        table.reload()  # which it goes on sending after
        press(table, "Next")
        press(table, "Next")
        press(table, "Start the game")
        expect(table.get_by_text("2 of 2 seen")).to_be_visible()


def test_just_measure_on_a_phone_takes_three_taps_from_a_12_megapixel_photo(inkref, visit, shoot):
    table = visit(inkref(*ON_LOOPBACK).url)
    pick(table, "Just measure")
    shoot(table, "measure-start")
    press(table, "Show the code")
    phone = visit(scan(table, "measuring"), PHONE)
    expect(phone.get_by_label("Take a photo")).to_be_attached()
    shoot(phone, "phone-measure-start")
    cards = [Sheet(card_back(), at_cm, POKER_CM[0], 20) for at_cm in ((12, 12), (78, 14), (45, 50))]
    taken = photograph(Board((90, 60), [*HOMES, CANNON, CASTLE], sheets=cards), Camera((1600, 1200), 8, fill=0.95))
    upload(phone, "Take a photo", "a.jpg", cv2.imencode(".jpg", cv2.resize(taken.image, (4032, 3024)))[1].tobytes())

    press(phone, "A playing card")
    for drawing in (CANNON, CASTLE):
        phone.touchscreen.tap(*on_screen(phone, *drawing.centre_cm, board=".measured > svg"))
    panel = phone.get_by_role("region", name="Measurement")
    expect(panel.get_by_role("img", name="magnified")).to_have_count(2)
    cm, margin_cm = figures(panel)
    assert abs(cm - CANNON.gap_cm(CASTLE)) <= margin_cm + 0.05 < 0.6
    for reach, call in (
        (cm + 1, "In range"),
        (cm, "Too close to call"),
        ("1 in", "Out of range"),
        ("far", "Cannot read"),
    ):
        panel.get_by_label("Range").fill(str(reach))
        expect(panel).to_contain_text(call)
    panel.get_by_label("Range").fill("8 in")
    expect(panel).to_contain_text("In range")
    shoot(phone, "phone-measure")
    with phone.expect_download() as saved:
        press(phone, "Save the picture")
    assert cv2.imread(str(saved.value.path())).shape[1] > 1000

    for point in ((20, 45), (60, 15)):
        phone.touchscreen.tap(*on_screen(phone, *point, board=".measured > svg"))
    expect(panel).to_contain_text("Out of range")
    cm, margin_cm = figures(panel)
    assert abs(cm - 50) <= margin_cm


def test_a_game_starts_from_the_board_that_was_just_measured(inkref, visit, shoot):
    page = visit(inkref("play").url + "#measure")
    upload(page, "Choose a photo", "a.jpg", photo(4).jpeg)
    page.get_by_label("The board’s size").fill("90 x 60")
    for drawing in (CANNON, CASTLE):
        page.mouse.click(*on_screen(page, *drawing.centre_cm, board=".measured > svg"))
    panel = page.get_by_role("region", name="Measurement")
    panel.get_by_label("Range").fill(f"{0.97 * CANNON.gap_cm(CASTLE):.1f}")
    expect(panel).to_contain_text("whether the board's size includes its frame")
    shoot(page, "measure")
    pick(page, "Inside the frame")
    expect(panel).to_contain_text("Out of range")  # the same two drawings

    press(page, "Start a game on this board")
    pick(page, "Draw!")
    for _ in range(2):
        press(page, "Next")
    press(page, "Start the game")
    expect(page.get_by_text("2 of 2 seen")).to_be_visible()
