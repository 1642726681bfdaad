"""The one-page rules, written for the house rules that the deck is printed with."""

from dataclasses import replace

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Frame, KeepInFrame, Paragraph

from cards.draw.doodles import draw_doodle
from cards.draw.face import HEIGHT, WIDTH, Painter
from cards.draw.lettering import BOLD, PLAIN
from engine.draw.cards import Card, Kind
from engine.draw.options import Options, Placement, Victory
from engine.draw.placement import CONNECTED_CM, SIZE_GRACE
from engine.draw.ring import BEST_GAP_CM, TERRITORY_ACROSS_CM

SIDE_MM, TOP_MM, GUTTER_MM = 16, 14, 8
Section = tuple[str, list[str]]


def draw_rules_sheet(painter: Painter, example: Card, options: Options, page: tuple[float, float]) -> None:
    canvas, lettering, accent = painter.canvas, painter.lettering, painter.accent(Kind.OBJECT)
    left, right, top = SIDE_MM * mm, page[0] - SIDE_MM * mm, page[1] - TOP_MM * mm
    lettering.write(canvas, "Draw!", left, top - 15 * mm, 52, accent, BOLD)
    name = painter.deck.name
    lettering.write(canvas, name, left, top - 23 * mm, lettering.fitted(name, 13, 80 * mm), painter.ink, BOLD)
    lettering.write(canvas, "Draw an army. Erase your friends'.", left, top - 30 * mm, 11, painter.ink)
    lettering.write(canvas, "2 to 6 players, a whiteboard, a pen each.", left, top - 35.5 * mm, 9, painter.ink)
    _skirmish(painter, left, top - 64 * mm)
    canvas.saveState()
    canvas.translate(right - WIDTH * mm, top - HEIGHT * mm)
    shrink = WIDTH / painter.size.width_mm
    canvas.scale(shrink, shrink)
    # Without a tag, or the camera would take these rules for a played card.
    replace(painter, tagged=False).face(example)
    canvas.restoreState()

    body = ParagraphStyle("body", fontName=PLAIN, fontSize=10.5, leading=14.5, spaceAfter=5, textColor=painter.ink)
    heading = ParagraphStyle("heading", body, fontName=BOLD, fontSize=15, leading=20, spaceBefore=7, textColor=accent)
    width, height = (right - left - GUTTER_MM * mm) / 2, top - (HEIGHT + 6 + TOP_MM) * mm
    columns = [_setting_up(options), _turn(options)], [_attacking(options), _winning(options), _also(options)]
    for number, sections in enumerate(columns):
        words = [
            Paragraph(text, body if row else heading)
            for title, paragraphs in sections
            for row, text in enumerate([title, *paragraphs])
        ]
        frame = Frame(left + number * (width + GUTTER_MM * mm), TOP_MM * mm, width, height, 0, 0, 0, 0)
        frame.addFromList([KeepInFrame(width, height, list(words), mode="shrink")], canvas)


def _skirmish(painter: Painter, left: float, bottom: float) -> None:
    """A picture of how range is measured."""
    canvas = painter.canvas
    ours, theirs = (HexColor(code if painter.colour else "#000000") for code in ("#1d4fb8", "#c22a1e"))
    draw_doodle(canvas, "tank", left, bottom, 24 * mm, ours)
    draw_doodle(canvas, "snowman", left + 56 * mm, bottom, 24 * mm, theirs)
    canvas.setStrokeColor(painter.ink)
    canvas.setLineWidth(1)
    canvas.setDash(3, 3)
    canvas.line(left + 24 * mm, bottom + 12.8 * mm, left + 58.5 * mm, bottom + 15.2 * mm)
    canvas.setDash()
    painter.lettering.write(canvas, "nearest ink", left + 32 * mm, bottom + 17 * mm, 8, painter.ink)
    painter.lettering.write(canvas, "to nearest ink", left + 31 * mm, bottom + 9 * mm, 8, painter.ink)


def _setting_up(options: Options) -> Section:
    gap_cm = options.territory_gap_cm
    if isinstance(gap_cm, int | float):
        apart = f", with {gap_cm:g} cm between neighbours"
    else:
        apart = f". Given room, leave {BEST_GAP_CM[2]:g} cm gaps for two players and {BEST_GAP_CM[3]:g} for more"
    aside = "" if options.instants else "Leave any instant cards out. "
    return "Set up", [
        f"Each player draws a circle about {TERRITORY_ACROSS_CM:g} cm across and signs it. That is your "
        f"<b>territory</b>. Put them in a ring{apart}.",
        f"{aside}Shuffle, and deal five each. Keep them hidden. If you got no object, shuffle them back for five more.",
    ]


def _turn(options: Options) -> Section:
    take = "cards until you hold five. Shuffle the used cards when the pile runs out" if options.refill else "one card"
    extra = options.modifiers_per_turn
    besides = f" You may also play {extra} modifier{'s' if extra > 1 else ''}." if extra else ""
    where = f"within {CONNECTED_CM:g} cm of your territory or any object of yours"
    where = "anywhere" if options.placement == Placement.ANYWHERE else where
    return "Your turn", [
        f"<b>1. Take</b> {take}.",
        f"<b>2. Play</b> one card.{besides} If you cannot play, discard one.",
        "<b>3. Attack</b> once, if you like. Nobody attacks in round one.",
        f"<b>An object:</b> draw it {where}, no bigger in any direction than its size ruler ({SIZE_GRACE:.0%} over is "
        "forgiven). Keep off other drawings and other territories, though you may touch your own. Above it, draw a "
        "line as long as its range and write its power. If the camera knows the card, you can skip that.",
        "<b>A modifier:</b> add the detail inside one of your objects, and update its numbers. They add up, and stay.",
    ]


def _attacking(options: Options) -> Section:
    measure = "Measure from nearest ink to nearest ink. Exactly in range counts, and nothing blocks a shot."
    if options.grid:
        measure = f"Count steps between {options.grid_cell_cm:g} cm cells on the screen. A diagonal is one step."
    paragraphs = [
        f"Pick one enemy object. Any of your objects in range may join in, even a new one. {measure}",
        "Add up their power. If it is <b>more than</b> the target's, erase the target.",
    ]
    if options.instants:
        paragraphs.append("<b>Instants:</b> add yours as you declare the attack. The defender may then add theirs.")
    if options.hit_points:
        paragraphs.append(
            "<b>Hit points:</b> if it is not more, the attackers are erased instead. The winners lose hit points equal "
            "to the losers' power, strongest first, and are erased at zero."
        )
    return "Attacking", paragraphs


def _winning(options: Options) -> Section:
    points = f" and {options.territory_hit_points} hit points" if options.hit_points else ""
    territory = f"A territory has <b>power {options.territory_power}</b>{points}, and is attacked like an object."
    goal = {
        Victory.LAST_OBJECT: "Lose your last object and you are out. The last player in wins.",
        Victory.LAST_TERRITORY: f"{territory} Lose yours and you are out. The last player in wins.",
        Victory.FIRST_TERRITORY: f"{territory} Lose yours and you are out. The others finish the round. "
        "<b>Whoever took a territory wins.</b> If several did, the one with the most power on the board wins.",
    }[options.victory]
    stop = "Once the pile is empty and a whole round passes with no card played and nothing erased"
    stop = f"If nobody has won after {options.round_limit} rounds" if options.refill else stop
    return "Winning", [goal, f"{stop}, the most power on the board wins. Ties are shared."]


def _also(options: Options) -> Section:
    paragraphs = ["Smudged something? Redraw it as it was. The table decides whether that is really a giraffe."]
    if options.movement:
        paragraphs.append("<b>Moving:</b> instead of playing a card, redraw an object up to its move distance away.")
    if not (options.movement and options.hit_points):
        paragraphs.append("The hit points and move in a card's small print count only under those house rules.")
    return "Also", paragraphs
