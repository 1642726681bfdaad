"""The one-page rules, written for the house rules that the deck is printed with."""

from dataclasses import replace

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Frame, KeepInFrame, Paragraph

from cards.draw.doodles import draw_doodle
from cards.draw.face import HEIGHT, WIDTH, Painter
from cards.draw.lettering import BOLD, PLAIN
from engine.draw.abilities import Trait
from engine.draw.cards import Card, Kind, in_play
from engine.draw.options import Options, Placement, Side, Victory
from engine.draw.placement import SIZE_GRACE, link_cm
from engine.draw.ring import BEST_GAP_CM, TERRITORY_ACROSS_CM
from engine.draw.wild import least_size_cm, prices

SIDE_MM, TOP_MM, GUTTER_MM = 16, 14, 8
LABELS_MM = 34  # the strip along the foot of the page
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
    width, height = (right - left - GUTTER_MM * mm) / 2, top - (HEIGHT + 6 + TOP_MM + LABELS_MM) * mm
    special = _special_cards(in_play(painter.deck.cards, options), options)
    columns = [_setting_up(options), _turn(options)], [_attacking(options), *special, _winning(options), _also(options)]
    for number, sections in enumerate(columns):
        words = [
            Paragraph(text, body if row else heading)
            for title, paragraphs in sections
            for row, text in enumerate([title, *paragraphs])
        ]
        frame = Frame(left + number * (width + GUTTER_MM * mm), (TOP_MM + LABELS_MM) * mm, width, height, 0, 0, 0, 0)
        frame.addFromList([KeepInFrame(width, height, list(words), mode="shrink")], canvas)
    _labels(painter, left, right, TOP_MM * mm)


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


def _labels(painter: Painter, left: float, right: float, bottom: float) -> None:
    """Pictures of a label, and of each way to update it."""
    canvas, write = painter.canvas, painter.lettering.write
    pen = HexColor("#1d4fb8" if painter.colour else "#000000")
    ways = [
        ("Label it", "Range above, power beside it", "4", [14]),
        ("More power", "Cross it out and write it again", "4 5", [14]),
        ("Or add to it", "Or wipe it and start afresh", "4+1", [14]),
        ("More range", "Make the line longer", "4", [14, 22]),
    ]
    for column, (title, advice, power, ticks_mm) in enumerate(ways):
        canvas.saveState()
        canvas.translate(left + column * (right - left) / len(ways), bottom)
        write(canvas, title, 0, 4 * mm, 10, painter.accent(Kind.OBJECT), BOLD)
        write(canvas, advice, 0, 0, 7.5, painter.ink)
        draw_doodle(canvas, "tank", 0, 8 * mm, 14 * mm, pen)
        canvas.setStrokeColor(pen)
        canvas.setLineWidth(1.2)
        canvas.setLineCap(1)
        level, number_left = 25 * mm, (ticks_mm[-1] + 2.5) * mm
        canvas.line(0, level, ticks_mm[-1] * mm, level)
        canvas.lines([(at * mm, level - 1.2 * mm, at * mm, level + 1.2 * mm) for at in (0, *ticks_mm)])
        write(canvas, power, number_left, level - 1.8 * mm, 15, pen)
        if " " in power:
            canvas.lines(
                [(number_left, level - up * mm, number_left + 3.6 * mm, level + up * mm) for up in (-2.4, 2.4)]
            )
        canvas.restoreState()


def _setting_up(options: Options) -> Section:
    gap_cm = options.territory_gap_cm
    if isinstance(gap_cm, int | float):
        apart = f", with {gap_cm:g} cm between neighbours"
    else:
        duel_cm, more_cm = (round(BEST_GAP_CM[players] * options.scale) for players in (2, 3))
        apart = f". Given room, leave {duel_cm} cm gaps for two players and {more_cm} for more"
    aside = "" if options.instants else "Leave any instant cards out. "
    return "Set up", [
        f"Each player draws a circle about {TERRITORY_ACROSS_CM * options.scale:g} cm across and signs it. That is "
        f"your <b>territory</b>. Put them in a ring{apart}.",
        f"{aside}Shuffle, and deal {options.hand_size} each. Keep them hidden. If you got no object, shuffle them "
        "back for a new hand.",
    ]


def _turn(options: Options) -> Section:
    refill = f"cards until you hold {options.hand_size}. Shuffle the used cards when the pile runs out"
    take = refill if options.refill else "one card"
    attacks = "once" if options.attacks_per_turn == 1 else f"up to {options.attacks_per_turn} times"
    extra = options.modifiers_per_turn
    besides = f" You may also play {extra} modifier{'s' if extra > 1 else ''}." if extra else ""
    where = f"within {link_cm(options):g} cm of your territory or any object of yours"
    where = "anywhere" if options.placement == Placement.ANYWHERE else where
    return "Your turn", [
        f"<b>1. Take</b> {take}.",
        f"<b>2. Play</b> one card.{besides} If you cannot play, discard one.",
        f"<b>3. Attack</b> {attacks}, if you like. Nobody attacks in round one.",
        f"<b>An object:</b> draw it {where}, no bigger in any direction than its size ruler ({SIZE_GRACE:.0%} over is "
        "forgiven). Keep off other drawings and other territories, though you may touch your own. Above it, draw a "
        "line as long as its range and write its power. If the camera knows the card, you can skip that.",
        "<b>A modifier:</b> add the detail inside one of your objects, and update its label. They add up, and stay.",
    ]


def _attacking(options: Options) -> Section:
    measure = "Measure from nearest ink to nearest ink. Exactly in range counts, and you can shoot past other drawings."
    if options.grid:
        measure = f"Count steps between {options.grid_cell_cm:g} cm cells on the screen. A diagonal is one step."
    enough = "at least" if options.ties is Side.ATTACKER else "more than"
    paragraphs = [
        f"Pick one enemy object. Any of your objects in range may join in, even a new one. {measure}",
        f"Add up their power. If it is <b>{enough}</b> the target's, erase the target.",
    ]
    if options.instants:
        paragraphs.append("<b>Instants:</b> add yours as you declare the attack. The defender may then add theirs.")
    if options.hit_points:
        paragraphs.append(
            "<b>Hit points:</b> if it is not, the attackers are erased instead. The winners lose hit points equal "
            "to the losers' power, strongest first, and are erased at zero."
        )
    return "Attacking", paragraphs


def _special_cards(cards: tuple[Card, ...], options: Options) -> list[Section]:
    """What the cards' own lines leave unsaid."""
    paragraphs = []
    if wild := next((card for card in cards if card.budget), None):
        paragraphs.append(
            f"<b>Wild:</b> name anything, and share out the card's points. {prices(options.scale)} Its size is at "
            f"least {least_size_cm(wild, options.scale):g} cm. Label it, then draw it."
        )
    if any(min(card.power, card.range_cm) < 0 for card in cards):
        paragraphs.append("<b>A minus</b> is a cost. The object must keep a power of 1, and have the range to lose.")
    if any(card.ability and card.ability.name is Trait.WALL for card in cards):
        paragraphs.append("<b>Walls:</b> a shot needs one straight line, within range, that misses every enemy wall.")
    return [("Special cards", paragraphs)] if paragraphs else []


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
