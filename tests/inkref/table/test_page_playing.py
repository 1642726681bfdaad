"""The games' own screens in a real browser: corrections, verdicts, bots and wild cards."""

import re

import pytest
import shapely
from playwright.sync_api import expect

from engine.creatures.state import Options as CreatureOptions
from engine.draw import moves
from engine.draw.abilities import Ability, Trait
from engine.draw.cards import Card, Kind
from engine.draw.options import Options, Victory
from engine.reach import Outline
from inkref.games.creatures.plan import Plan as CreaturePlan
from inkref.games.draw.plan import Plan
from inkref.games.draw.taps import Begin
from inkref.sessions import folder
from inkref.sessions.session import Session
from inkref.table.hosting import Hosting
from tests.inkref.referee.tables import DECK
from tests.inkref.table.evening import moved_on, on_screen, play_by_hand, press, view
from tools.screenshots import LAPTOP, PHONE, tap_drawing

pytestmark = pytest.mark.slow

FALLING = Options(victory=Victory.LAST_TERRITORY, territory_power=3)


@pytest.fixture
def resume(inkref, tmp_path):
    """Serves a game that has had these taps, with open hands."""

    def served(game, plan, *taps):
        folder.create(path := tmp_path / "sessions" / game, game, plan)
        Hosting(hands="open").save(path)
        with Session(path) as session:
            for tap in taps:
                session.tap(tap)
        return inkref("play", "--resume", str(path)).url

    return served


def bar(left, right):
    return Outline(shapely.box(left, 29, right, 31), 0.05)


def drawing(url, id):
    return next(each for each in view(url)["table"]["drawings"] if each["id"] == id)


def test_what_a_draw_screen_shows_is_what_is_done(resume, visit, shoot):
    rules = Options(victory=Victory.LAST_TERRITORY, hit_points=True, instants=True, movement=True)
    opening = [moves.AddObject(0, "Cannon", bar(34, 40), "mine"), moves.AddObject(1, "Tower", bar(45.9, 51), "theirs")]
    turns = [moves.EndTurn(0), moves.EndTurn(1), moves.Correct("mine", hit_points=2)]
    url = resume("draw", Plan((90, 60), DECK, rules), Begin(("Ana", "Ben")), *opening, *turns)
    page = visit(url)
    caption, targets = page.locator(".caption"), page.get_by_role("list", name="Targets")

    # A verdict counts a chosen instant, and warns that the attacker would not survive.
    expect(targets).to_contain_text("4 against 6: too strong, and it erases your Cannon")
    press(page, "Choose the card")
    expect(page.get_by_role("dialog").get_by_role("button", name="Wall")).to_have_count(0)
    moved_on(page, page.get_by_role("dialog").get_by_role("button", name="Meteor").click)
    expect(targets).to_contain_text("7 against 6: can be beaten")
    shoot(page, "verdict")
    moved_on(page, lambda: press(page, "Put it back"))
    expect(targets).to_contain_text("4 against 6")

    # Another card fills the form in, wounds and all, and the form is what is saved.
    tap_drawing(page, "mine")
    press(page, "Correct")
    page.get_by_label("Card").select_option("Castle")
    expect(page.get_by_label("Hit points")).to_have_value("5")
    page.get_by_label("Power", exact=True).fill("4")
    page.get_by_label("Range, cm", exact=True).fill("6")
    moved_on(page, lambda: press(page, "Save"))
    assert [drawing(url, "mine")[key] for key in ("card", "power", "range_cm", "hit_points")] == ["Castle", 4, 6, 5]
    expect(caption).to_contain_text("it is the castle (was the cannon)")

    tap_drawing(page, "mine")
    tap_drawing(page, "theirs")
    page.get_by_label("By ruler").fill("6.2")
    moved_on(page, lambda: press(page, "Overrule"))
    expect(caption).to_contain_text("6.2 cm from the castle: out of range")
    expect(targets).to_have_count(0)

    tap_drawing(page, "mine")
    press(page, "Move")
    moved_on(page, lambda: page.mouse.click(*on_screen(page, 37.1, 30)))
    assert shapely.geometry.shape(drawing(url, "mine")["outline"]["shape"]).area == pytest.approx(12)

    page.mouse.click(*on_screen(page, 37, 30))
    moved_on(page, lambda: page.keyboard.press("Space"))
    expect(page.get_by_role("heading", name="Ben’s turn")).to_be_visible()


def test_a_card_in_hand_is_shaded_in_silence_and_a_wild_one_is_anything(resume, visit, shoot):
    wild = Card("Anything", Kind.OBJECT, 6, 9, 9, 5, budget=24, copies=10)
    wall = Card("Wall", Kind.OBJECT, 3, 2, 8, 5, ability=Ability(Trait.WALL), copies=10)
    enemy = moves.AddObject(1, "Wall", bar(41, 47), "wall")
    turns = [moves.EndTurn(seat, allow=("D2",)) for seat in (0, 1)]
    url = resume("draw", Plan((90, 60), (wild, wall), FALLING, seed=1), Begin(("Ana", "Ben")), enemy, *turns)
    page, before = visit(url, PHONE), view(url)["version"]
    card = page.locator(".hand .card", has_text="Wall").first
    expect(card).to_contain_text("enemy shots cannot pass through it")
    card.click()
    expect(page.locator(".shading .touch")).to_be_attached()
    press(page, "Put it back")
    expect(page.locator(".shading")).to_have_count(0)

    page.locator(".hand .card.wild").first.click()
    page.get_by_label("What is it?").fill("<i>Toaster</i>")
    for name, value in ("Power", "6"), ("Range", "7"), ("Size", "8"):
        page.get_by_role("slider", name=name).fill(value)
    expect(page.get_by_role("button", name="That is it")).to_be_disabled()
    page.get_by_role("slider", name="Power").fill("4")
    page.get_by_role("slider", name="Size").fill("5")
    expect(page.get_by_text("0 points left.")).to_be_visible()
    shoot(page, "wild")
    press(page, "That is it")
    expect(page.locator(".shading .wins")).to_be_attached()
    shoot(page, "shading")
    assert view(url)["version"] == before

    moved_on(page, lambda: page.touchscreen.tap(*on_screen(page, 32.7, 30)))
    expect(page.locator(".caption")).to_contain_text("Ana draws <i>Toaster</i>, and can erase Ben's wall.")
    newest = view(url)["table"]["drawings"][-1]
    assert (newest["power"], newest["range_cm"], newest["size_cm"]) == (4, 7, 5)

    tap_drawing(page, newest["id"])
    press(page, "Correct")
    press(page, "Name it again…")
    page.get_by_label("What is it?").fill("Kettle")
    page.get_by_role("slider", name="Power").fill("3")
    moved_on(page, lambda: press(page, "That is it"))
    expect(page.locator(".caption")).to_contain_text("it is Kettle (was <i>Toaster</i>), power 3 (was 4).")


def test_a_close_call_is_replayed(resume, visit, shoot):
    opening = [moves.AddObject(0, "Cannon", bar(34, 40)), moves.AddObject(1, "Ghost", bar(46.03, 51))]
    plan = Plan((90, 60), DECK, FALLING)
    page = visit(resume("draw", plan, Begin(("Ana", "Ben")), *opening, moves.EndTurn(0), moves.EndTurn(1)))
    moved_on(page, lambda: press(page, "Attack Ben’s Ghost"))
    replay = page.get_by_role("figure", name="Replay of a call")
    expect(replay).to_contain_text(re.compile(r"Too close to call.*6\.03"))
    shoot(page, "replay")
    expect(page.locator(".caption")).to_contain_text("Ana erases Ben's ghost.")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_no_tag_covers_a_drawing_or_another_tag(resume, visit, screen):
    crowd = [moves.AddObject(nth % 2, "Cannon", bar(30 + 4 * nth, 33 + 4 * nth)) for nth in range(7)]
    page = visit(resume("draw", Plan((90, 60), DECK, FALLING), Begin(("Ana", "Bartholomew Longname")), *crowd), screen)
    expect(page.locator(".plate")).to_have_count(9)
    script = "all => all.map(it => it.getBoundingClientRect()).map(it => [it.left, it.top, it.right, it.bottom])"
    tags, inks = (
        [shapely.box(*box) for box in page.locator(them).evaluate_all(script)] for them in (".plate", ".hull")
    )
    assert not any(tag.intersects(other) for tag in tags for other in (*tags, *inks) if other is not tag)


def test_a_game_of_draw_against_a_bot(resume, visit, shoot):
    giant = Card("Dragon", Kind.OBJECT, 4, 40, 8, 5, copies=30)
    url = resume("draw", Plan((90, 60), (giant,), FALLING, seed=1, players=2, bots=(1,)))
    page = visit(url)
    page.get_by_label("Player 1").fill("Ana")
    moved_on(page, lambda: press(page, "Begin"))
    play_by_hand(page, 33, 30)
    moved_on(page, lambda: press(page, "End turn"))
    expect(page.locator(".turn header")).to_contain_text(re.compile("Ana’s turn.*Round 2"))
    expect(page.locator(".drawing")).to_have_count(4)
    expect(page.get_by_text("The other hands")).to_have_count(0)
    # A tap on one's own drawing would be refused, so the card goes to the nearest place that is allowed.
    page.locator(".hand .card:enabled").first.click()
    expect(page.locator(".shading")).to_be_attached()
    moved_on(page, lambda: page.mouse.click(*on_screen(page, 34, 30)))
    shoot(page, "bot")
    moved_on(page, lambda: press(page, "Erase Bot’s territory"))
    assert view(url)["winners"] == ["Ana"]


def test_a_game_of_creatures_against_a_bot(resume, visit, shoot):
    url = resume("creatures", CreaturePlan(("Ana", "Bot"), CreatureOptions(victories=1), seed=2, bots=(1,)))
    page = visit(url)
    expect(page.locator(".advice")).to_contain_text("needs a head, a body and feet")
    shoot(page, "creatures-bot")
    for _ in range(30):
        page.wait_for_function("() => document.querySelector('.fan button:enabled, .battle')")
        if page.locator(".battle").count():
            break
        if (battle := page.get_by_role("button", name="Battle Bot")).count():
            moved_on(page, battle.click)
            continue
        page.locator(".fan button:enabled").first.click()
        moved_on(page, page.get_by_role("dialog").get_by_role("button", name="for Ana").last.click)
    assert view(url)["winners"] is not None


def test_creature_corrections_do_what_their_forms_show(resume, visit):
    battle = {"kind": "battle", "seat": 0, "opponent": 1, "shown": [["KS", "8H", "JD"], ["9D", "10H", "7C"]]}
    url = resume("creatures", CreaturePlan(("JD", "AS")), battle | {"allow": ["C6"]})
    page = visit(url)
    expect(page.locator(".caption")).to_contain_text("JD beats AS, 2-1.")
    press(page, "Show the last battle")
    press(page, "Correct the king of spades")
    press(page, "2 of hearts")
    moved_on(page, lambda: press(page, "Allow it"))
    expect(page.locator(".battle footer h2")).to_have_text("AS wins the battle, 2–1")

    press(page, "Menu")
    press(page, "Correct the victories")
    page.get_by_role("dialog").get_by_label("JD").fill("1")
    page.get_by_role("dialog").get_by_label("AS").fill("2")
    moved_on(page, lambda: press(page, "Save"))
    assert [seat["victories"] for seat in view(url)["table"]["seats"]] == [1, 2]
