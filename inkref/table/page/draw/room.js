// Shading for the chosen card: where it may be drawn, and what it would have in range from there.

import { h } from "../dom.js";
import { tinted } from "../game/seats.js";
import { ask } from "../server.js";
import { change, slice } from "../state.js";
import { areaOf } from "./shapes.js";

const asked = slice("room", { key: null, room: null });

/** Null until the server has answered. It is only a guide, so the turn goes on without it. */
export function roomFor(game, chosen) {
  if (!game.live || chosen?.card.kind !== "object") return null;
  const question = { card: chosen.card.name, wild: chosen.wild };
  const key = JSON.stringify([game.view.name, game.view.version, question]);
  if (key !== asked.key) {
    Object.assign(asked, { key, room: null });
    ask("game/room", question).then(
      (room) => key === asked.key && change(asked, { room }),
      () => {},
    );
  }
  return asked.room;
}

export function shading(game, { touch, space, reach, targets }) {
  const path = (kind, outline) => h("path", { class: kind, d: areaOf(outline) });
  return h(
    "g.shading",
    { style: tinted(game.players[game.table.turn.seat]) },
    path("space", space),
    path("touch", touch),
    game.table.turn.round > 1 && targets.map(({ area, wins }) => wins && path("wins", area)),
    path("range", reach),
  );
}

export function legend(game, { targets }) {
  const key = (kind, text) => h("span", h("i", { class: kind }), text);
  const anywhere = game.table.options.placement === "anywhere";
  return h(
    ".legend",
    { style: tinted(game.players[game.table.turn.seat]) },
    key("touch", anywhere ? "Draw here" : "Start here"),
    !anywhere && key("space", "Stay inside"),
    key("range", "Farthest range"),
    game.table.turn.round > 1 && targets.some(({ wins }) => wins) && key("wins", "Beats an enemy"),
  );
}
