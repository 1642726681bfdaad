"""Draw! in a real browser, against the real command."""

import re

import httpx
import pytest
import shapely
from playwright.sync_api import expect

from tests.inkref.table.evening import (
    CANNON,
    CASTLE,
    DECK,
    RULES,
    client,
    drag,
    moved_on,
    on_screen,
    photo,
    play_by_hand,
    press,
    start,
    tap,
    use_photos,
    view,
)
from tools.screenshots import tap_drawing

pytestmark = pytest.mark.slow


def send_photo(page, drawings):
    page.locator("input[type=file]").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo(drawings).jpeg}
    )


def test_from_territories_to_a_dispute_with_photos_for_a_camera(inkref, visit, shoot):
    server = inkref("play")
    use_photos(server.url, photo(0).jpeg)
    start(server.url)
    page = visit(server.url)
    expect(page.locator(".guide.seat")).to_have_count(2)
    expect(page.locator(".board image")).to_be_attached()
    shoot(page, "territories-none")
    send_photo(page, 2)
    page.get_by_label("Name for the red pen").fill("Ana")
    page.get_by_label("Name for the blue pen").fill("Ben")
    page.locator(".seating li", has_text="red pen").get_by_role("button").first.click()
    shoot(page, "territories")
    press(page, "Begin")
    expect(page.get_by_role("heading", name="Ana’s turn")).to_be_visible()

    page.locator(".hand .card").first.click()
    expect(page.locator(".played")).to_contain_text("Up to 8 cm across: palm-sized")
    expect(page.locator(".guide.room circle")).to_have_attribute("r", "4")
    moved_on(page, lambda: press(page, "Play it"))
    shoot(page, "card-played")
    send_photo(page, 3)
    expect(page.locator(".drawing")).to_have_count(3)
    page.keyboard.press("Space")
    expect(page.get_by_role("heading", name="Ben’s turn")).to_be_visible()
    send_photo(page, 4)  # ink with no card
    expect(page.locator(".question")).to_contain_text("Which card did Ben draw?")
    shoot(page, "question")
    page.locator(".hand .card").first.click()
    press(page, "Play it")
    expect(page.locator(".drawing")).to_have_count(4)

    page.mouse.click(*on_screen(page, *CANNON.centre_cm))
    page.mouse.click(*on_screen(page, *CASTLE.centre_cm))
    dispute = page.get_by_role("region", name="Dispute")
    expect(dispute).to_contain_text("In range")
    cm, margin_cm = re.search(r"([\d.]+) ± ([\d.]+)", dispute.locator(".figures").inner_text()).groups()
    assert abs(float(cm) - CANNON.gap_cm(CASTLE)) <= float(margin_cm) + 0.05
    expect(dispute.locator(".lens image")).to_be_attached()
    expect(dispute.locator(".ruling")).to_contain_text("range of 40 cm")
    shoot(page, "dispute")

    drag(page, (30, 24), (60, 24))
    expect(page.locator(".pointer text")).to_contain_text(re.compile(r"(29\.9|30\.[01]) ±"))

    # The next evening, one tap brings all of it back.
    server.process.kill()
    page = visit(inkref("play").url)
    page.get_by_role("button", name="Play again").click()
    expect(page.locator(".guide.seat")).to_have_count(2)
    send_photo(page, 2)
    expect(page.get_by_label("Name for the red pen")).to_be_visible()


def test_a_label_that_was_not_read_is_magnified_and_can_be_typed_in(inkref, visit, shoot):
    url = inkref("play").url
    use_photos(url, photo(2).jpeg)
    start(url, dealt=False, uses_spot=False)
    page = visit(url)
    expect(page.get_by_text("2 of 2 seen")).to_be_visible()
    page.locator(".seating li", has_text="red pen").get_by_role("button").first.click()
    moved_on(page, lambda: press(page, "Begin"))
    send_photo(page, 3)
    lens = page.get_by_role("img", name="The new ink, magnified")
    expect(lens.locator("image")).to_be_attached()
    left, top, width, height = map(float, lens.get_attribute("viewBox").split())
    assert (left + 1, top + 1, left + width - 1, top + height - 1) == pytest.approx(CANNON.shape.bounds, abs=0.3)
    shoot(page, "unread-label")
    press(page, "Type its label…")
    page.get_by_label("Power", exact=True).fill("3")
    page.get_by_label("Range, cm").fill("4.5")
    moved_on(page, lambda: press(page, "Count it"))
    drawn = view(url)["table"]["drawings"][-1]
    assert (drawn["power"], drawn["range_cm"]) == (3, 4.5)
    assert shapely.geometry.shape(drawn["outline"]["shape"]).bounds == pytest.approx(CANNON.shape.bounds, abs=0.3)


def test_the_card_spot_is_kept_with_the_game(inkref, visit, shoot):
    server = inkref("play")
    use_photos(server.url, photo(2).jpeg)
    start(server.url, dealt=False, spot_cm=[38, 44.5, 52, 55.5])
    page = visit(server.url)
    expect(page.get_by_text("2 of 2 seen")).to_be_visible()
    moved_on(page, lambda: page.get_by_label("Name for the red pen").fill("Ana"))  # with no tap on Begin
    server.process.kill()

    url = inkref("play", "--resume", "last").url
    page = visit(url)
    expect(page.locator(".board .spot rect")).to_be_attached()
    assert view(url)["table"]["spot_cm"] == pytest.approx([38, 44.5, 52, 55.5], abs=0.3)
    with client(url) as table:
        table.post("game/rematch", json={"name": view(url)["name"]})
        expect(page.get_by_text("0 of 2 seen")).to_be_visible()
        table.post("photo", content=photo(2).jpeg)
    expect(page.get_by_label("Name for the red pen")).to_have_value("Ana")


def test_a_whole_game_by_hand_with_corrections_and_a_rematch(inkref, visit, shoot):
    url = inkref("play").url
    start(url, rules={"territory_power": "6", "territory_gap_cm": "30", "grid": "yes"})
    page = visit(url)
    name = "<b>Ana</b> &amp;"
    page.get_by_label("Player 1").fill(name)
    page.get_by_label("Player 2").fill("Ben")
    press(page, "Begin")
    expect(page.locator(".turn h2")).to_have_text(f"{name}’s turn")
    expect(page.locator(".board .grid")).to_be_attached()

    def drawings():
        return {each["id"]: each for each in view(url)["table"]["drawings"] if not each["territory"]}

    play_by_hand(page, 35, 30)
    (first,) = drawings()
    moved_on(page, page.get_by_role("button", name="End turn").dblclick)
    page.locator(".hand .card").first.click()  # it is still Ben's turn
    page.mouse.click(*on_screen(page, 45, 38))
    expect(page.get_by_role("alert")).to_be_visible()  # too far from home
    shoot(page, "overrule")
    moved_on(page, lambda: press(page, "Allow it"))
    moved_on(page, lambda: page.keyboard.press("Space"))

    tap_drawing(page, first)
    press(page, "Correct")
    page.get_by_label("Power", exact=True).first.fill("9")
    page.get_by_label("Owner").select_option("Ben")
    shoot(page, "correct")
    moved_on(page, lambda: press(page, "Save"))
    expect(page.locator(f'.drawing[data-id="{first}"]')).to_have_attribute("aria-label", re.compile("Ben’s .*power 9"))
    moved_on(page, lambda: press(page, "Undo"))
    assert (drawings()[first]["owner"], drawings()[first]["power"]) == (0, 4)

    tap_drawing(page, first)
    press(page, "Correct")
    press(page, "Split")
    press(page, "Mark it on the board")
    moved_on(page, lambda: drag(page, (35, 24), (41, 24), (41, 36), (35, 36)))
    half = list(drawings())[-1]
    assert len(drawings()) == 3
    tap_drawing(page, first)
    press(page, "Correct")
    press(page, "Merge")
    moved_on(page, lambda: tap_drawing(page, half))
    assert len(drawings()) == 2

    press(page, "Menu")
    press(page, "Add an object that was missed")
    press(page, "Mark it on the board")
    page.keyboard.press("ArrowUp")
    moved_on(page, lambda: page.keyboard.press("Enter"))
    tap_drawing(page, list(drawings())[2])
    press(page, "Correct")
    moved_on(page, lambda: press(page, "Remove"))
    assert len(drawings()) == 2

    play_by_hand(page, 25, 20)
    expect(page.locator(".targets .beatable")).to_have_count(2)
    shoot(page, "targets")
    moved_on(page, lambda: press(page, "Attack Ben’s territory"))
    if view(url)["winners"] is None:  # the round is played out
        play_by_hand(page, 53, 38)
        press(page, "End turn")
    expect(page.locator(".result h2")).to_have_text(f"{name} wins!")
    shoot(page, "won")

    press(page, "Rematch")
    expect(page.get_by_label("Player 1")).to_have_value(name)

    page.goto(url + "#past")
    won = page.locator(".games li", has_text=f"{name} won")
    expect(won).to_be_visible()
    shoot(page, "past")
    with page.expect_download() as export:
        won.get_by_role("button", name="Export").click()
    assert export.value.path().read_bytes().startswith(b"PK")
    won.get_by_role("button", name="Review").click()
    expect(page.locator(".game")).to_have_attribute("data-step", "0")
    page.get_by_role("slider").press("End")
    expect(page.locator(".result h2")).to_have_text(f"{name} wins!")


def test_a_page_goes_on_after_the_server_is_killed(inkref, visit):
    server = inkref("play")
    start(server.url)
    tap(server.url, kind="begin", names=["Ana", "Ben"])
    page = visit(server.url)
    play_by_hand(page, 35, 30)
    before = view(server.url)
    server.process.kill()
    expect(page.get_by_text("inkref is not answering")).to_be_visible()

    inkref("play", "--resume", "last", "--port", str(httpx.URL(server.url).port))
    expect(page.get_by_text("inkref is not answering")).to_have_count(0)
    assert view(server.url) == before
    press(page, "End turn")
    expect(page.get_by_role("heading", name="Ben’s turn")).to_be_visible()

    press(page, "Menu")
    press(page, "Save and leave")
    page.get_by_role("button", name="Resume Draw! with Ana, Ben").click()
    expect(page.get_by_role("heading", name="Ben’s turn")).to_be_visible()


def test_a_change_of_screen_loses_no_news_that_is_waiting_for_its_hands(inkref, visit):
    url = inkref("play").url
    start(url)
    page = visit(url + "#home")
    expect(page.get_by_role("button", name="Back to the game")).to_be_visible()
    held = []
    page.route("**/game/seats/*", lambda route: held.append(route))
    tap(url, kind="begin", names=["Ana", "Ben"])
    while not held:
        page.wait_for_timeout(20)
    page.get_by_role("button", name="Back to the game").click()
    page.unroute_all()  # which lets the held requests go
    expect(page.get_by_role("heading", name="Ana’s turn")).to_be_visible()


def test_a_tap_counts_while_the_answer_to_the_last_one_is_still_on_its_way(inkref, visit):
    url = inkref("play").url
    start(url)
    tap(url, kind="begin", names=["Ana", "Ben"])
    page = visit(url)
    page.route("**/game/tap", lambda route: route.fetch(), times=1)  # the server hears it, and the page no answer
    play_by_hand(page, 35, 30)
    press(page, "End turn")
    expect(page.get_by_role("heading", name="Ben’s turn")).to_be_visible()


def test_real_cards_are_chosen_from_the_deck_and_calls_are_spoken(inkref, visit, shoot):
    url = inkref("play").url
    start(url, deck=None, dealt=False)
    tap(url, kind="begin", names=["Ana", "Ben"])
    page = visit(url)
    # This machine has no voices, so one that only writes down what it is given stands in.
    page.evaluate("""() => {
        window.spoken = [];
        window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
        const voiceURI = "com.apple.speech.synthesis.voice.Bahh"; // a joke, which Safari may list first
        const joke = { lang: "en-AU", localService: true, default: true, voiceURI };
        const voices = [joke, { lang: "en-GB", localService: false }, { lang: "en-US", localService: true }];
        speechSynthesis.getVoices = () => voices;
        speechSynthesis.speak = ({ text, lang }) => spoken.push([lang, text]);
    }""")
    press(page, "Voice")
    press(page, "Choose the card")
    shoot(page, "deck")
    page.get_by_label("Find a card").fill("drag")
    moved_on(page, lambda: page.keyboard.press("Enter"))
    expect(page.get_by_role("heading", name="Draw the Dragon")).to_be_visible()
    lang, text = page.evaluate("spoken.at(-1)")
    assert lang == "en-US" and "dragon" in text and "centimetres" in text
    with client(url) as table:
        assert table.get("setup/cards.pdf").content.startswith(b"%PDF")
        assert table.get("setup/markers.pdf").content.startswith(b"%PDF")


def test_house_rules_can_all_be_played_by_hand(inkref, visit, shoot):
    url = inkref("play").url
    deck = (
        DECK + "modifiers: [{name: Spikes, power: 3, copies: 9}]\ndefences: [{name: Umbrella, power: 2, copies: 9}]\n"
    )
    rules = RULES | {"instants": "yes", "hit_points": "yes", "movement": "yes"}
    start(url, deck.replace("range: 40", "range: 12, move: 6, hit_points: 9"), rules=rules, dealt=False)
    tap(url, kind="begin", names=["Ana", "Ben"])
    page = visit(url, {"viewport": {"width": 1280, "height": 640}})

    def show(card):
        press(page, "Choose the card")
        moved_on(page, page.get_by_role("dialog").get_by_role("button", name=card).click)

    for x_cm in (34.5, 55.5):
        show("Cannon")
        moved_on(page, lambda: page.mouse.click(*on_screen(page, x_cm, 30)))  # noqa: B023
        moved_on(page, lambda: press(page, "End turn"))
    mine, theirs = (each["id"] for each in view(url)["table"]["drawings"][2:])

    tap_drawing(page, mine)
    press(page, "Move")
    moved_on(page, lambda: page.mouse.click(*on_screen(page, 35.5, 30)))
    show("Spikes")
    moved_on(page, lambda: tap_drawing(page, mine))

    # Outlines marked by hand are too rough for so close a call, so a ruler settles it.
    tap_drawing(page, mine)
    tap_drawing(page, theirs)
    expect(page.locator(".ruling")).to_contain_text("use a ruler")
    page.get_by_label("By ruler").fill("11.8")
    shoot(page, "ruler")
    moved_on(page, lambda: press(page, "Overrule"))
    moved_on(page, lambda: press(page, "Attack Ben’s Cannon"))
    expect(page.get_by_role("heading", name="Ben defends")).to_be_visible()
    show("Umbrella")
    shoot(page, "defence")
    moved_on(page, lambda: press(page, "Answer the attack"))
    left = {each["id"]: each["hit_points"] for each in view(url)["table"]["drawings"]}
    assert theirs not in left and left[mine] < 9
    expect(page.locator(".caption")).to_contain_text("Ana erases Ben's cannon.")
    press(page, "Why?")
    expect(page.get_by_role("dialog")).to_contain_text("7 against 6")
