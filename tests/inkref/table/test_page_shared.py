"""The screens that both games share, in a real browser: past games, the recap, the display and the teaching."""

import re
import shutil
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from inkref.games import GAMES
from inkref.table.app import PAGE
from tests.inkref.table.evening import client, press, start, tap, view
from tools.screenshots import PHONE, SMALL_LAPTOP, TV, running

pytestmark = pytest.mark.slow

PROMISED = Path(__file__).parents[1] / "promised"
LONG_NAMES = ["Wilhelmina Wollstonecraf", "MMMMMMMMMMMMMMMMMMMMMMMM"]

# In CSS pixels, as it is drawn: text in a picture is scaled with the picture.
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll(".display *")]
  .filter((it) => it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim()))
  .map((it) => parseFloat(getComputedStyle(it).fontSize) * (it.getScreenCTM?.().a ?? 1)))"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(scope="module")
def url(home):
    with running(home, "play") as server:
        yield server.url


@pytest.fixture
def reopen(home, url, request):
    """Puts a copy of a finished game on the table."""

    def finished(game):
        name = shutil.copytree(PROMISED / game, home / "sessions" / f"{request.node.originalname}-{game}").name
        with client(url) as table:
            table.post(f"past/{name}/resume").raise_for_status()

    return finished


def test_the_pages_modules_have_no_cycle_and_only_the_first_knows_the_games():
    imports = {
        path: {(path.parent / name).resolve() for name in re.findall(r'from "(\.[^"]+)"', path.read_text("utf-8"))}
        for path in PAGE.resolve().rglob("*.js")
    }
    assert set(TopologicalSorter(imports).static_order()) == set(imports)
    for game in GAMES:
        outside = [path for path in imports if path.parent.name != game]
        assert [path.name for path in outside if any(it.parent.name == game for it in imports[path])] == ["main.js"]
        assert [path.name for path in outside if f'"{game}"' in path.read_text("utf-8")] == []


def test_draw_ends_on_a_recap_and_a_mistaken_win_can_be_undone(url, reopen, visit, shoot):
    reopen("draw")
    with client(url) as table:
        told = table.get("game/recap").json()
    drawn, standing = {each["id"] for each in told["drawings"]}, view(url)["table"]["drawings"]
    page = visit(url, SMALL_LAPTOP)
    recap = page.get_by_role("region", name="Recap")
    assert len(drawn) > len(standing)
    expect(recap.locator(".portrait")).to_have_count(len(drawn))
    expect(recap.locator(".lapse .erased")).to_have_count(len(drawn) - len(standing))
    expect(recap.locator(".closest-call")).to_contain_text(re.compile(r"Distance[\d.]+"))
    shoot(page, "recap")
    press(page, "Play the time-lapse")
    expect(recap.get_by_role("heading", name="Time-lapse · round 1", exact=True)).to_be_visible()

    with page.expect_download() as download:
        press(page, "Save the picture")
    red, _, blue = np.asarray(Image.open(download.value.path()).convert("RGB"), int).transpose(2, 0, 1)
    assert max(red.shape) == 2400 and (red > blue + 100).mean() > 0.005 and (blue > red + 100).mean() > 0.005

    press(page, "Hide the recap")
    expect(page.locator(".drawing")).to_have_count(len(standing))
    press(page, "Undo")
    expect(page.locator(".result")).to_have_count(0)
    assert view(url)["winners"] is None


@pytest.mark.parametrize("game", ["draw", "creatures"])
def test_the_display_has_no_small_text_and_goes_on_to_the_recap(url, reopen, visit, shoot, game):
    reopen(game)
    page = visit("about:blank", TV)
    page.clock.install()
    page.goto(f"{url}#display")
    expect(page.locator(".banner")).to_have_text(f"{view(url)['winners'][0]} wins!")
    assert page.evaluate(SMALLEST_TEXT) >= 24
    page.clock.fast_forward(10_000)
    expect(page.get_by_role("region", name="Recap")).to_be_visible()
    assert page.evaluate(SMALLEST_TEXT) >= 24
    shoot(page, f"display-recap-{game}")
    tap(url, kind="undo").raise_for_status()
    expect(page.locator(".caption")).to_contain_text("Undone")
    assert page.evaluate(SMALLEST_TEXT) >= 24
    assert page.evaluate("document.documentElement.scrollHeight") <= TV["viewport"]["height"]
    shoot(page, f"display-{game}")


def test_a_newcomer_on_a_phone_learns_the_game_and_its_house_rules(url, visit, shoot):
    start(url, game="creatures", names=LONG_NAMES, creature_rules={"victories": "2"}, hands="open")
    tap(url, kind="renamed", seat=0, name="JD").raise_for_status()
    display = visit(f"{url}#display", TV)
    expect(display.locator(".banner")).to_have_text("JD’s turn")
    expect(display.locator(".caption")).to_contain_text("JD")
    expect(display.locator(".face, .known")).to_have_count(0)

    page = visit(url, PHONE)
    shoot(page, "long-names")
    page.get_by_role("button", name="Learn it in a minute").click()
    for nth in range(1, 6):
        expect(page.get_by_role("dialog")).to_contain_text(f"{nth} of 5")
        press(page, "Next" if nth < 5 else "Let’s play")
    expect(page.locator(".offer")).to_have_count(0)
    press(page, "Rules")
    expect(page.get_by_role("dialog")).to_contain_text("The first to 2 victories wins.")
    shoot(page, "rules")

    press(page, "Close")
    while (now := view(url)["table"])["battle"] is None:
        with client(url) as table:
            taps = [action["tap"] for action in table.get(f"game/seats/{now['to_move']}").json()["actions"]]
        empty = [it for it in taps if "part" in it and not now["seats"][it["owner"]]["creature"][it["part"]]]
        tap(url, **next(iter([it for it in taps if it["kind"] == "battle"] + empty + taps))).raise_for_status()
    for screen in page, display:
        expect(screen.locator(".battle .face").last).to_be_in_viewport(ratio=1)
        shoot(screen, f"long-names-battle-{screen.viewport_size['width']}")


def test_a_full_table_fits_the_display_and_hands_are_not_opened_unasked(url, visit, shoot):
    start(url, None, size="120x90", players=6, hands="pass")
    display = visit(f"{url}#display", TV)
    expect(display.locator(".guide")).to_have_count(6)
    assert display.evaluate(SMALLEST_TEXT) >= 24
    tap(url, kind="begin", names=[*LONG_NAMES, *"ABCD"]).raise_for_status()
    expect(display.locator(".scoreboard li").nth(5)).to_be_in_viewport(ratio=1)
    assert display.evaluate(SMALLEST_TEXT) >= 24

    page = visit(url, PHONE)
    shoot(page, "six-players")
    press(page, "Phones")
    page.get_by_role("button", name="Open hands").click()
    expect(page.get_by_role("dialog")).to_contain_text("will see every hand")
    expect(page.locator(".hand")).to_have_count(0)
    press(page, "Show them")
    expect(page.locator(".hand")).to_have_count(1)


def test_past_games_are_reviewed_exported_and_deleted_and_a_live_one_is_not_left_unasked(url, home, visit, shoot):
    start(url)
    abandoned = view(url)["name"]
    start(url)
    tap(url, kind="begin", names=["Ana", "Ben"]).raise_for_status()
    name = view(url)["name"]
    page = visit(url, PHONE)
    press(page, "Menu")
    press(page, "Review this game")
    expect(page.get_by_role("slider", name="Step")).to_be_visible()
    page.goto(f"{url}#past/no-such-game")
    expect(page.get_by_text("That game cannot be opened.")).to_be_visible()

    page.goto(f"{url}#home")
    page.get_by_role("button", name="Play again").click()
    shoot(page, "home")
    press(page, "Cancel")
    assert view(url)["name"] == name
    page.get_by_role("button", name="Play again").click()
    page.get_by_role("dialog").get_by_role("button", name="Play again").click()
    expect(page.get_by_label("Player 1")).to_have_value("Ana")

    page.goto(f"{url}#past")
    row = page.get_by_role("listitem").filter(has_text="Ana, Ben")
    row.get_by_role("button", name="Export").click()
    shoot(page, "past")
    with page.expect_download():
        press(page, "Export it anyway")
    row.get_by_role("button", name="Delete").click()
    press(page, "Delete it")
    expect(row).to_have_count(0)
    with client(url) as table:
        assert not {name, abandoned} & {game["name"] for game in table.get("past").json()}
    assert not (home / "sessions" / name).exists()
