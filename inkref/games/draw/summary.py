"""Draw!'s rules as they stand in one game, in a few sentences for its players."""

from engine.draw.abilities import MEANINGS, Trait
from engine.draw.cards import Kind
from engine.draw.options import Options, Placement, Side, Victory
from engine.draw.placement import SIZE_GRACE, link_cm
from engine.draw.wild import prices
from inkref.games.draw.plan import Plan


def rules_in_force(plan: Plan) -> dict[str, list[str]]:
    options, cards = plan.options, plan.cards.values()
    traits = {ability.name for card in cards for ability in card.abilities}
    drawing = _drawing(options)
    if any(card.budget for card in cards):
        drawing.append(f"A wild card is anything you like to draw and name. {prices(options.scale)}")
    if any(card.kind is Kind.MODIFIER for card in cards):
        drawing.append("A modifier is a detail drawn on one of your objects. Modifiers add up, and stay.")
    abilities = [f"{trait.capitalize()}: {_in_general(trait)}." for trait in Trait if trait in traits]
    sections = {"Winning": _winning(options), "Your turn": _turn(options), "Drawing": drawing}
    return sections | {"Attacking": _attacking(options)} | ({"Abilities": abilities} if abilities else {})


def _winning(options: Options) -> list[str]:
    points = f" and {options.territory_hit_points} hit points" if options.hit_points else ""
    territory = f"A territory has power {options.territory_power}{points}. Lose yours and you are out."
    goal = {
        Victory.LAST_OBJECT: "Lose your last object and you are out. The last player in wins.",
        Victory.LAST_TERRITORY: f"{territory} The last player in wins.",
        Victory.FIRST_TERRITORY: f"Erase an enemy's territory, and you win when that round ends. {territory}",
    }[options.victory]
    if options.refill:
        return [goal, f"If nobody has won after {options.round_limit} rounds, the most power on the board wins."]
    return [goal, "Once the pile is empty and a round passes with nothing played or erased, the most power wins."]


def _turn(options: Options) -> list[str]:
    take = f"Take cards until you hold {options.hand_size}." if options.refill else "Take a card."
    extra = options.modifiers_per_turn
    besides = f" You may also play {extra} modifier{'s' if extra > 1 else ''}." if extra else ""
    moving = " In place of a card, you may redraw an object up to its move distance away." if options.movement else ""
    times = "once" if options.attacks_per_turn == 1 else f"up to {options.attacks_per_turn} times"
    return [
        f"{take} Play one, or discard one if you cannot.{besides}{moving}",
        f"Then attack {times}, if you wish. Nobody attacks in round one.",
    ]


def _drawing(options: Options) -> list[str]:
    near = f"in your territory, or within {link_cm(options):g} cm of it or of an object of yours"
    return [
        f"Draw an object {'anywhere' if options.placement == Placement.ANYWHERE else near}. Keep clear of enemy ink.",
        f"It may be as far across as its card's size. Up to {SIZE_GRACE:.0%} more is forgiven.",
    ]


def _attacking(options: Options) -> list[str]:
    measure = "Range is measured from nearest ink to nearest ink. Too close to call goes to the attacker."
    if options.grid:
        measure = f"Range is counted in cells of {options.grid_cell_cm:g} cm, with a diagonal as one step."
    enough = "more than" if options.ties == Side.DEFENDER else "at least"
    rules = [
        f"Choose one target. Add up the power of your objects in range. If it is {enough} the target's, erase it.",
        measure,
    ]
    if options.instants:
        rules.append("The attacker may add instant cards, and then the defender. They count for that attack only.")
    if options.hit_points:
        rules.append(
            "An attack that falls short erases the attackers. The winners lose hit points equal to the losers' power, "
            "and are erased at zero."
        )
    if options.attacks_are_declared:
        rules.append("Declare an attack on the screen before you erase anything.")
    return rules


def _in_general(trait: Trait) -> str:
    """Its line without an amount, which differs from card to card."""
    return MEANINGS[trait].line.replace("+{:g}", "more").replace("{:g} cm", "its card's distance")
