// For a group that has read nothing: the game in a minute, and the rules in force.

import { h } from "../dom.js";
import { button, icon, primary } from "../parts.js";
import { gameOf } from "../registry.js";
import { ask } from "../server.js";
import { attempt, change, closeDialog, openDialog, slice, state } from "../state.js";

const teaching = slice("teaching", { page: 0, rules: null });

const learnt = (name) => `inkref-learnt-${name}`;

export function openIntro(name) {
  const { title, intro } = gameOf(name);
  const turn = (by) => () => change(teaching, { page: teaching.page + by });
  teaching.page = 0;
  localStorage.setItem(learnt(name), "yes");
  openDialog(`${title} in a minute`, () => {
    const { heading, text, picture } = intro[teaching.page];
    const isLast = teaching.page === intro.length - 1;
    return h(
      ".intro",
      h("figure", { key: teaching.page, "aria-hidden": true }, picture()),
      h("div", { "aria-live": "polite" }, h("h4", heading), h("p", text)),
      h(
        ".row.spread",
        button("Back", turn(-1), { disabled: teaching.page === 0, "data-repeats": "yes" }),
        h("span.soft", `${teaching.page + 1} of ${intro.length}`),
        primary(isLast ? "Let’s play" : "Next", isLast ? closeDialog : turn(1), { autofocus: true }),
      ),
    );
  });
}

export function openRules() {
  const { game: name } = state.table.game;
  teaching.rules = null;
  attempt(async () => (teaching.rules = await ask("game/rules")));
  const section = ([heading, rules]) => h("section", h("h3", heading), h("ul", rules.map((rule) => h("li", rule))));
  openDialog("The rules of this game", () => [
    gameOf(name).intro && button([icon("play"), "Learn it in a minute"], () => openIntro(name)),
    h(".rules-in-force", Object.entries(teaching.rules ?? {}).map(section)),
  ]);
}

/** Offered until it has been seen on this screen, or the game is well under way. */
export function introOffer({ game: name, entries, table }) {
  const isEarly = entries.length <= 2 * table.seats.length + 2;
  if (!gameOf(name).intro || !isEarly || localStorage.getItem(learnt(name))) return null;
  return button([icon("help"), "New? Learn it in a minute"], () => openIntro(name), { class: "offer" });
}
