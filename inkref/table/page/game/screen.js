// What both games' screens share: the players, the questions, the calls and the result.

import { h } from "../dom.js";
import { brand, button, icon, remark } from "../parts.js";
import { gameOf } from "../registry.js";
import { openDialog } from "../state.js";
import { recapStage, recapSwitch } from "./recap.js";
import { named, playersOf, tinted, token } from "./seats.js";

const ORIGINS = {
  camera: ["camera", "Seen by the camera"],
  tap: ["hand", "Tapped"],
  correction: ["undo", "Corrected"],
};
const CALLS_SHOWN = 40;

export const worded = (view, text) => gameOf(view.game).written(text, view);

export const withPlayers = (game) => ({ ...game, players: playersOf(game.table) });

export const menuFor = (game) => gameOf(game.view.game).menu(withPlayers(game));

export function gameScreen(plain, { tools, below, aside, afterwards, offer }) {
  const game = withPlayers(plain);
  const { view } = game;
  const screen = gameOf(view.game);
  const { stage, first, panel } = screen.parts(game);
  return h(
    ".game",
    {
      class: [`of-${view.game}`, game.seat !== null && "seated"],
      "data-version": view.version,
      "data-step": view.step,
    },
    h(
      "header.bar",
      game.seat === null ? brand("#home") : h(".you", named(game.players[game.seat])),
      scoreboard(game, screen),
      h("nav", tools),
    ),
    h(
      "main.stage",
      view.trouble && h(".trouble", { role: "alert" }, remark("warn", view.trouble)),
      recapStage(game) ?? stage,
      caption(view),
      below,
    ),
    h(
      "aside",
      h(
        ".urgent",
        h(
          ".questions",
          view.questions.map((each, place) => question(game, screen, each, place)),
        ),
        first,
      ),
      view.winners && h("section.panel.result", icon("cup"), h("h2", winning(view.winners)), afterwards, recapSwitch(game)),
      offer,
      panel,
      calls(view),
      aside,
    ),
  );
}

export const winning = (names) =>
  names.length === 1 ? `${names[0]} wins!` : names.length ? `${names.join(" and ")} share the win` : "Nobody wins";

export function scoreboard(game, screen) {
  const chip = (player) =>
    h(
      "li",
      {
        style: tinted(player),
        class: game.table.out?.includes(player.seat) && "out",
        "aria-current": player.seat === game.table.to_move,
      },
      token(player),
      h("bdi", player.name),
      h("small", screen.standing(game, player.seat)),
    );
  return h("ol.scoreboard", { "aria-label": "Players" }, game.players.map(chip));
}

function question(game, screen, asked, place) {
  const mayAnswer = game.live && asked.may_answer;
  const answer = (choice, nth) => {
    const key = place === 0 && nth < 9 && String(nth + 1);
    const send = () => game.tap({ kind: "answer", question: asked.id, choice: choice.id });
    return button([key && h("kbd", { "aria-hidden": true }, key), worded(game.view, choice.text)], send, {
      "aria-keyshortcuts": key || null,
    });
  };
  return h(
    "section.panel.question",
    { role: "alert", key: asked.id },
    h("h3", "The referee asks"),
    h("p", worded(game.view, asked.text)),
    mayAnswer && h(".row", asked.choices.map(answer), screen.moreAnswers(game, asked)),
  );
}

/** The last call in one sentence. Its reasons are a tap away. */
export function caption(view) {
  const last = view.entries.at(-1);
  const reasons = () =>
    openDialog("The call in full", () => [...last.said, ...last.asked].map((text) => h("p", worded(view, text))));
  const hasMore = last && [...last.said, ...last.asked].join(" ") !== last.headline;
  return h(
    ".caption",
    h("p", { role: "status" }, h("span", { key: last?.number }, worded(view, last?.headline ?? "The referee is ready."))),
    hasMore && button("Why?", reasons),
  );
}

function calls(view) {
  const call = (entry) => {
    const [picture, title] = ORIGINS[entry.origin];
    const text = [...entry.said, ...entry.asked.map((each) => `Asked: ${each}`)].join(" ");
    return h("li", h("span", { role: "img", "aria-label": title, title }, icon(picture)), worded(view, text));
  };
  const shown = view.entries.slice(-CALLS_SHOWN).reverse();
  return (
    shown.length > 0 &&
    h("section.calls", h("h3", "Calls"), h("ol", { tabindex: 0, "aria-label": "Calls" }, shown.map(call)))
  );
}
