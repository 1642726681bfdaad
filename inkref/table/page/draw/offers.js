// What this screen may do now. The server has tried each action, so it is not refused.

/** The screen's own, and those of the hand that it is showing. */
export function actions(game, kind) {
  if (!game.live || game.display) return [];
  const all = [...game.view.actions, ...(game.hands[game.table.to_move]?.actions ?? [])];
  return all.filter(({ tap }) => tap.kind === kind);
}

/** The open tap of this kind with these fields, if there is one that nobody has to allow. */
export const openTap = (game, kind, fields = {}) =>
  actions(game, kind).find(
    ({ tap, objection }) => !objection && Object.entries(fields).every(([name, value]) => tap[name] === value),
  )?.tap;

export const mayCorrect = (game) => game.live && game.isTable && game.table.may_correct;
