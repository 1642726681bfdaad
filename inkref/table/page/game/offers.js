// What this screen may do now. The server has tried each action, so it is not refused.

/** The screen's own, and those of the hand that the table's screen is showing, whose taps have these fields. */
export function actions(game, kind, fields = {}) {
  if (!game.live || game.display) return [];
  const inHand = (game.isTable && game.hands[game.table.to_move]?.actions) || [];
  const fits = ({ tap }) => Object.entries({ kind, ...fields }).every(([name, value]) => tap[name] === value);
  return [...game.view.actions, ...inHand].filter(fits);
}

/** Those that nobody has to allow. */
export const openTaps = (...what) => actions(...what).flatMap(({ tap, objection }) => (objection ? [] : [tap]));

export const openTap = (...what) => openTaps(...what)[0];
