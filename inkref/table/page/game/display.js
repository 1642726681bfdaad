// For a TV, or a laptop two metres away: the board, whose turn it is and the last call. It never shows a hand.

import { h } from "../dom.js";
import { brand, icon, iconButton, remark } from "../parts.js";
import { gameOf } from "../registry.js";
import { liveGame } from "./live.js";
import { recapStage } from "./recap.js";
import { caption, scoreboard, winning, withPlayers, worded } from "./screen.js";
import { tinted, token } from "./seats.js";

// With no opener it gets no copy of this tab's storage, which would make it a second sender of this camera.
export const openDisplay = () => window.open("#display", "_blank", "noopener,popup,width=1280,height=720");

function banner({ view, table, players }) {
  if (view.winners) return h(".banner.won", icon("cup"), h("h2", winning(view.winners)));
  const player = players[table.to_move];
  return player && h(".banner", { style: tinted(player) }, token(player), h("h2", h("bdi", player.name), "’s turn"));
}

/** Of what is holding the game up, the thing to see to first. */
function attention(game) {
  const { view } = game;
  const [question] = view.questions;
  if (view.trouble) return h(".trouble", { role: "alert" }, remark("warn", view.trouble));
  if (question) return h(".trouble", { role: "alert" }, remark("warn", `The referee asks: ${worded(view, question.text)}`));
  const advice = !view.winners && (view.hints[0] ?? gameOf(view.game).advice(game));
  return advice && h("p.hint", advice);
}

export function displayScreen() {
  const game = withPlayers({ ...liveGame(), display: true, isTable: false, mayMove: false, hands: [] });
  const { view } = game;
  const screen = gameOf(view.game);
  const { stage } = screen.parts(game);
  const fill = () => document.documentElement.requestFullscreen();
  return h(
    ".game.display",
    { key: `display ${view.name}`, class: `of-${view.game}`, "data-version": view.version },
    h("main.stage", recapStage(game) ?? stage),
    h(
      "aside",
      h("header", brand("#"), document.fullscreenEnabled && iconButton("zoom", "Full screen", fill)),
      banner(game),
      attention(game),
      caption(view),
      scoreboard(game, screen),
    ),
  );
}
