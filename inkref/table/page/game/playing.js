// The screen of the game being played: its tools, its menu and what follows it.

import { h } from "../dom.js";
import { askFirst, button, icon, primary, tool } from "../parts.js";
import { gameOf } from "../registry.js";
import { request } from "../server.js";
import { photoPicker } from "../setup/photos.js";
import { attempt, closeDialog, go, openDialog, state } from "../state.js";
import { openDisplay } from "./display.js";
import { liveGame } from "./live.js";
import { openPhones } from "./phones.js";
import { gameScreen, menuFor } from "./screen.js";
import { introOffer, openRules } from "./teach.js";
import { voiceButton } from "./voice.js";

/** Runs `replace` at once, unless that would take an unfinished game off the table. */
export function mindingTheGame(label, replace) {
  const { game } = state.table;
  if (!game || game.winners || !game.entries.length) return replace();
  const text = "It stays under Past games, where you can resume it.";
  return askFirst("Leave the game that is being played?", text, label, replace);
}

function undo() {
  const tap = () => liveGame().tap({ kind: "undo" });
  if (!state.table.game.undo_reveals) return tap();
  const { version, table } = state.table.game;
  const shuffled = table.real_cards ? "" : ", so the cards still to come will be shuffled again";
  const text = `Someone has seen a card since then${shuffled}.`;
  return askFirst("Does everyone agree?", text, "Undo it", () => state.table.game?.version === version && tap());
}

function rematch(view) {
  closeDialog(); // and not afterwards, when the new game may have opened its codes
  return attempt(() => request("game/rematch", { name: view.name }));
}

function menu() {
  if (!state.table.game) return null;
  const game = liveGame();
  const leave = () => attempt(() => request("game/leave", {}).then(() => go("home")));
  return h(
    ".menu",
    menuFor(game),
    game.isTable && [
      game.view.watchable && button(gameOf(game.view.game).cameraLabel, () => go("camera")),
      button("Open a display for a TV", () => (closeDialog(), openDisplay())),
      button("Review this game", () => go(`past/${encodeURIComponent(game.view.name)}`)),
      button("Start again with the same set-up", () =>
        mindingTheGame("Start again", () => rematch(game.view)),
      ),
      button("Save and leave", leave),
    ],
    game.isTable &&
      h(
        "p.soft.keys",
        "Keys: ",
        h("kbd", "Space"),
        " ends a turn, ",
        h("kbd", "1"),
        "–",
        h("kbd", "9"),
        " answer a question, ",
        h("kbd", "U"),
        " undoes.",
      ),
  );
}

export function liveScreen() {
  const game = liveGame();
  const { view, isTable } = game;
  const tools = [
    isTable && state.table.photos && photoPicker([icon("camera"), "Photo"]),
    tool("undo", "Undo", undo, { disabled: !view.can_undo, "aria-keyshortcuts": "u Control+z" }),
    voiceButton(),
    isTable && tool("phone", "Phones", openPhones),
    tool("help", "Rules", openRules),
    tool("menu", "Menu", () => openDialog("Menu", menu)),
  ];
  const afterwards =
    isTable &&
    h(
      ".row",
      primary("Rematch", () => rematch(view)),
      button("New game", () => go("setup")),
    );
  return h(".whole", { key: `live ${view.name}` }, gameScreen(game, { tools, afterwards, offer: !view.winners && introOffer(view) }));
}
