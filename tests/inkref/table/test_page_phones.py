"""Phones at a shared table, which here listens on loopback only."""

import json
import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.inkref.table.evening import SHARED, moved_on, play_by_hand, press, seat_links, start, tap, view
from tools.screenshots import PHONE, tap_drawing

pytestmark = pytest.mark.slow


def scan(page, name):
    """Reads a seat's QR code off the screen, as a phone's camera would."""
    page.get_by_role("dialog").get_by_role("button", name=name).click()
    png = page.get_by_role("img", name=f"QR code for {name}").screenshot()
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE))[
        0
    ]


def tables_heard(page):
    return [game["table"] for text in page.heard if text and (game := json.loads(text)["game"])]


def test_two_phones_play_draw_and_see_only_their_own_cards(inkref, visit, shoot):
    url = inkref(*SHARED).url
    deck = "objects:\n" + "".join(f"  - {{name: Beast {nth}, power: 4, range: 40, size: 8}}\n" for nth in range(30))
    start(url, deck, hands="phones")
    table = visit(url)
    expect(table.get_by_label("Player 1")).to_be_visible()
    tap(url, kind="begin", names=["Ana", "Ben"])
    ana, ben = (visit(scan(table, name), PHONE) for name in ("Ana", "Ben"))
    shoot(table, "codes")
    press(table, "Close")

    expect(ana.get_by_role("heading", name="Your turn")).to_be_visible()
    expect(ben.get_by_role("heading", name="Ana’s turn")).to_be_visible()
    hands = [set(phone.locator(".hand .card b").all_inner_texts()) for phone in (ana, ben)]
    assert min(map(len, hands)) >= 5 and not hands[0] & hands[1]
    expect(table.locator(".hand")).to_have_count(0)
    expect(ben.locator(".hand .card:enabled")).to_have_count(0)
    shoot(ana, "phone-turn")

    play_by_hand(ana, 35, 30)
    ben.context.set_offline(True)  # the phone sleeps through the end of Ana's turn
    press(ana, "End turn")
    expect(table.get_by_role("heading", name="Ben’s turn")).to_be_visible()
    ben.context.set_offline(False)
    expect(ben.get_by_role("heading", name="Your turn")).to_be_visible()
    ben.reload()
    play_by_hand(ben, 55, 30)
    for drawing in view(url)["table"]["drawings"][2:]:
        tap_drawing(ben, drawing["id"])
    expect(ben.get_by_role("region", name="Dispute")).to_contain_text("In range")
    shoot(ben, "phone-dispute")

    for page, seat in ((ana, 0), (ben, 1), (table, None)):
        begun = [each for each in tables_heard(page) if each["begun"]]
        assert begun
        for each in begun:
            assert all(set(hand) == {None} for owner, hand in enumerate(each["hands"]) if owner != seat)

    # Without phones, the table's screen is passed round.
    press(table, "Phones")
    table.get_by_role("button", name="Pass and play").click()
    press(table, "Close")
    expect(table.get_by_text("Pass the screen to")).to_be_visible()
    expect(table.locator(".hand")).to_have_count(0)
    press(table, "Show my cards")
    expect(table.get_by_role("group", name="Ben’s hand")).to_be_visible()
    press(table, "End turn")
    expect(table.get_by_role("button", name="Show my cards")).to_be_visible()
    expect(table.locator(".hand")).to_have_count(0)


def test_two_phones_play_a_dealt_game_of_creature_battles_to_its_end(inkref, visit, shoot):
    url = inkref(*SHARED).url
    start(url, game="creatures", names=["Ana", "Ben"], hands="phones")
    links = seat_links(url)
    phones = [visit(link, PHONE) for link in links]
    shown = set()
    while (now := view(url))["winners"] is None:
        seat = now["table"]["to_move"]
        mine, phone = view(links[seat])["table"], phones[seat]
        own = mine["seats"][seat]["creature"]
        move = min(
            [action["tap"] for action in view(links[seat])["actions"]],
            key=lambda it: 0 if it["kind"] == "battle" else 1 + (it.get("owner") != seat or bool(own[it["part"]])),
        )
        if (seat, move["kind"]) in shown:  # each phone taps each kind of move once; the rest only fill time
            tap(links[seat], **move).raise_for_status()
            continue
        shown.add((seat, move["kind"]))
        expect(phone.locator(".game")).to_have_attribute("data-version", str(now["version"]))
        if move["kind"] == "battle":
            shoot(phone, "phone-creatures")
            moved_on(phone, phone.get_by_role("button", name=re.compile("^Battle ")).first.click)
            expect(phones[1 - seat].locator(".battle .face")).to_have_count(6)
            shoot(phones[1 - seat], "phone-battle")
        else:
            phone.locator(".fan button").nth(mine["seats"][seat]["hand"].index(move["card"])).click()
            label = f"{move['part']} for {mine['seats'][move['owner']]['name']}"
            moved_on(phone, phone.get_by_role("dialog").get_by_role("button", name=label).click)
    for seat, phone in enumerate(phones):
        expect(phone.locator(".result h2")).to_have_text(f"{now['winners'][0]} wins!")
        for each in tables_heard(phone):
            other = each["seats"][1 - seat]
            assert not any(other["hand"])
            assert all(laid["card"] is None or laid["played_by"] == seat for laid in other["creature"].values() if laid)

    table = visit(url)
    press(table, "Rematch")
    for phone, name in zip(phones, ("Ana", "Ben"), strict=True):
        expect(phone.locator(".fan button")).to_have_count(3)
        expect(phone.locator(".you")).to_have_text(name)
