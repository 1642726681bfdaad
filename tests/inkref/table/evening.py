"""What the tests of the table share: a small deck, rendered photos of a game, and short cuts past set-up."""

from functools import cache

import httpx
from playwright.sync_api import expect

from tools.render.camera import Camera
from tools.render.drawings import draw, territory
from tools.render.photo import photograph
from tools.render.scene import Board

# Every card beats a territory from the next one's doorstep, so a game takes two rounds.
DECK = "version: 1\nname: Giants\nobjects:\n" + "".join(
    f"  - {{name: {name}, power: 4, range: 40, size: 8, copies: 8}}\n" for name in ("Cannon", "Castle", "Dragon")
)
RULES = {"territory_power": "6", "territory_gap_cm": "30"}
SHARED = ("play", "--share", "--address", "127.0.0.1")

HOMES = [territory((22, 30), "red", size_cm=11), territory((68, 30), "blue", size_cm=11)]
CANNON = draw("cannon", (34, 30), "red", size_cm=7).at_gap(HOMES[0], 1)
CASTLE = draw("castle", (56, 30), "blue", size_cm=7).at_gap(HOMES[1], 1)


@cache
def photo(drawings):
    """A 90 x 60 cm board with the first so many drawings of the game on it."""
    return photograph(Board((90, 60), [*HOMES, CANNON, CASTLE][:drawings]), Camera(tilt_deg=10))


def client(url):
    return httpx.Client(base_url=f"{url}api/", timeout=60, trust_env=False)


def start(url, deck=DECK, game="draw", size="90x60", hands=None, **choices):
    """With whichever camera set-up has."""
    with client(url) as table:
        table.post("setup/open", json={}).raise_for_status()
        if game == "draw":
            choices = {"deck": "standard", "rules": RULES, "preset": "revised"} | choices
        choices = {"players": 2, "dealt": True, "bots": []} | choices
        table.post("setup", json={"game": game, "hands": hands, "choices": choices}).raise_for_status()
        table.post("setup/scale", json={"size": size, "size_is": "inner"}).raise_for_status()
        if deck and game == "draw":
            table.put("setup/files/deck", params={"name": "deck.yaml"}, content=deck).raise_for_status()
        answer = table.post("setup/start")
        assert answer.is_success, answer.text


def use_photos(url, jpeg):
    """The next game that is started is played by photos, and this is its first."""
    with client(url) as table:
        table.post("setup/photo", content=jpeg).raise_for_status()


def view(url):
    with client(url) as visitor:
        return visitor.get("game").json()["game"]


def tap(url, **move):
    now = view(url)
    with client(url) as visitor:
        return visitor.post("game/tap", json={"name": now["name"], "version": now["version"], "tap": move})


def seat_links(url):
    with client(url) as table:
        return [seat["url"] for seat in table.get("links").json()["seats"]]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def moved_on(page, act):
    """Does something that changes the game, and waits until the page shows it."""
    before = page.locator(".game").get_attribute("data-version")
    dialog = page.query_selector("dialog[open]")
    act()
    expect(page.locator(".game")).not_to_have_attribute("data-version", before)
    if dialog:  # news of a tap can outrun its answer, which is what closes the dialog that it was made in
        dialog.wait_for_element_state("hidden")


def on_screen(page, x_cm, y_cm, board=".board > svg"):
    page.locator(board).scroll_into_view_if_needed()
    script = (
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()); return [at.x, at.y] }"
    )
    return page.locator(board).evaluate(script, [float(x_cm), float(y_cm)])


def drag(page, *points_cm, board=".board > svg"):
    first, *rest = [on_screen(page, *point, board) for point in points_cm]
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=2)
    page.mouse.up()


def play_by_hand(page, x_cm, y_cm):
    page.locator(".hand .card:enabled").first.click()
    moved_on(page, lambda: page.mouse.click(*on_screen(page, x_cm, y_cm)))
