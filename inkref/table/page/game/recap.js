// The recap on which a game ends. What is in it is each game's own.

import { h } from "../dom.js";
import { button } from "../parts.js";
import { gameOf } from "../registry.js";
import { ask } from "../server.js";
import { attempt, change, slice } from "../state.js";

const LAST_CALL_MS = 8000; // nobody taps a display, so it shows the winning move for this long and then goes on

const recap = slice("recap", { of: null, told: null, hidden: false, waited: false });

function keepUp({ view, path }) {
  const of = `${view.name} ${view.version} ${view.step}`;
  if (recap.of === of) return;
  Object.assign(recap, { of, told: null, hidden: false, waited: false });
  setTimeout(() => recap.of === of && change(recap, { waited: true }), LAST_CALL_MS);
  attempt(async () => {
    const told = await ask(`${path}/recap`);
    if (recap.of === of) recap.told = told;
  });
}

function isReady(game) {
  const screen = gameOf(game.view.game);
  if (!game.view.winners || !screen.recap) return false;
  keepUp(game);
  return Boolean(recap.told) && (game.display ? recap.waited : !screen.isEnding(game));
}

/** What takes the stage's place once the game is over, or null. */
export const recapStage = (game) =>
  isReady(game) && !recap.hidden
    ? h("section.recap", { "aria-label": "Recap" }, gameOf(game.view.game).recap(game, recap.told))
    : null;

export const recapSwitch = (game) =>
  isReady(game) &&
  button(recap.hidden ? "Show the recap" : "Hide the recap", () => change(recap, { hidden: !recap.hidden }));
