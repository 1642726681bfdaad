"""Creature Battles' rules as they stand in one game, in a few sentences for its players."""

from engine.creatures.layout import Layout
from inkref.games.creatures.plan import Plan

LAYOUTS = {
    Layout.COLUMN: "Lay the parts in a column, with the head farthest from you.",
    Layout.ANGLE: "Lay the head upright, the body sideways and the feet diagonal.",
}


def rules_in_force(plan: Plan) -> dict[str, list[str]]:
    options = plan.options
    creature = [
        "A creature is three face-down cards: a spade for its head, a heart for its body and a club for its feet.",
        "A diamond can be any part. You may look at your own creature.",
        *([LAYOUTS[options.layout]] if plan.seed is None else []),
    ]
    turn = [
        f"You hold {options.hand_size} card{'s' if options.hand_size > 1 else ''}. "
        "Play one on any creature, yours or a rival's, and take another. A new part replaces the old.",
        "Or battle, if your creature and a rival's are both complete. They cannot refuse.",
    ]
    needed = "Take two parts to win" if options.two_parts_to_win else "Whoever takes more parts wins"
    battle = [
        f"Each part goes to the higher card, and aces are high. {needed}.",
        "The winner keeps their creature as a victory. The loser's is discarded, and so are both in a tie.",
        *(["Each fighter then at once plays a card on their new creature."] if options.regrow else []),
    ]
    goal = f"The first to {options.victories} victories wins." if options.victories > 1 else "The first victory wins."
    return {"Winning": [goal], "Your creature": creature, "Your turn": turn, "Battles": battle}
