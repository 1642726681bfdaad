// What this screen is doing with the board just now. It is this page's own, and no part of the game.

import { ask } from "../server.js";
import { attempt, change, closeDialog, slice } from "../state.js";
import { newPointer } from "./pointing.js";
import { outlineRound } from "./shapes.js";

export const focus = slice("focus", {
  moment: null, // the game and version that the rest belongs to
  picked: [], // an attacker's id, and then a target's
  dispute: null,
  task: null, // {prompt, tapped(id), among} or {prompt, marked(points, at), across, rangeCm}
  pointer: newPointer(),
  lifted: null, // {name, place, wild} of a card in the hand, which lasts while the turn stands as it is
  turn: null,
});

export const letGo = () => change(focus, { picked: [], dispute: null, task: null });

export function keepUp(game) {
  const moment = `${game.view.name} ${game.view.version} ${game.view.step}`;
  if (moment !== focus.moment)
    Object.assign(focus, { moment, picked: [], dispute: null, task: null, pointer: newPointer() });
  const turn = JSON.stringify([game.view.name, game.table.to_move, game.table.turn]);
  if (turn !== focus.turn) Object.assign(focus, { turn, lifted: null });
}

export function lift(lifted) {
  closeDialog();
  change(focus, { lifted, picked: [], dispute: null, task: null });
}

export function pick(game, id) {
  const [first] = focus.picked;
  if (!id || (id === first && focus.picked.length === 1)) return letGo();
  if (focus.picked.length !== 1) return change(focus, { picked: [id], dispute: null });
  const isTerritory = (each) => game.table.drawings.find((drawing) => drawing.id === each).territory;
  if (isTerritory(first) && isTerritory(id)) return change(focus, { picked: [id] });
  return isTerritory(first) ? settle(game, id, first) : settle(game, first, id);
}

export function settle(game, attacker, target) {
  const picked = [attacker, target];
  game.touched();
  change(focus, { picked, dispute: null });
  attempt(async () => {
    const dispute = await ask(`${game.path}/dispute?${new URLSearchParams({ attacker, target })}`);
    if (focus.picked === picked) focus.dispute = dispute;
  });
}

function begin(task) {
  closeDialog();
  change(focus, { task, picked: [], dispute: null });
  queueMicrotask(() => document.querySelector(".board > svg").focus());
}

/**
 * The drawing's circle is a hair under the size allowed, so that rounding never makes it too big.
 * `more` may have the `rangeCm` to show round it, and `pointed(at)` to take a single tap in place of `use`.
 */
export const areaTask = (prompt, across, use, { pointed, ...more } = {}) => ({
  ...more,
  prompt,
  across: 0.98 * across,
  marked: (points, at) => (at && pointed ? pointed(at) : use(outlineRound(points))),
});

/** Only the drawings `among` can be tapped. */
export const drawingTask = (prompt, use, among) => ({ prompt, among, tapped: (id) => among.includes(id) && use(id) });

export const askForArea = (...what) => begin(areaTask(...what));
export const askForDrawing = (...what) => begin(drawingTask(...what));
