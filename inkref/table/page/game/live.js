// The game being played: news from the server in, taps out.

import { h } from "../dom.js";
import { button, icon, primary, tool } from "../parts.js";
import { ask, Refused, request } from "../server.js";
import { attempt, change, closeDialog, go, notify, openDialog, state } from "../state.js";
import { openPhones, photoPicker } from "./phones.js";
import { gameScreen, menuFor } from "./screen.js";
import { named, playersOf } from "./seats.js";
import { speak, voiceButton } from "./voice.js";

const live = {
  hands: [], // by seat: what that seat knows, where this screen may show it
  peeking: null, // in pass-and-play, the seat that is holding the screen
  tapping: false,
};
let messages = 0;

export async function heard(table) {
  const nth = ++messages;
  const [before, now] = [state.table?.game, table.game];
  if (before?.name !== now?.name || before?.table.to_move !== now?.table.to_move) live.peeking = null;
  const hands = await handsFor(table).catch(() => []);
  if (nth !== messages) return;
  if (now && before?.name === now.name) {
    const fresh = now.entries.filter((entry) => entry.number > (before.entries.at(-1)?.number ?? 0));
    const trouble = now.trouble && !before.trouble ? ["The referee needs help. Look at the screen."] : [];
    speak([...fresh.flatMap((entry) => [...entry.said, ...entry.asked]), ...trouble], now.game);
    if (before.version !== now.version && state.notice?.action) notify();
  }
  const isDealt = (view) => view && !view.table.real_cards && view.table.begun !== false;
  const justDealt = state.table && isDealt(now) && (before?.name === now.name ? !isDealt(before) : now.version === 0);
  live.hands = hands;
  change(state, { table, lost: null });
  if (justDealt && table.role === "table" && table.hands === "phones" && !now.rematch) openPhones();
}

async function handsFor({ game: view, role, hands: mode }) {
  if (!view || view.table.real_cards || view.table.begun === false) return [];
  return Promise.all(
    playersOf(view.table).map(({ seat }) => {
      if (role === "seat") return seat === view.seat ? view.table : null;
      return mode === "open" || (mode === "pass" && seat === live.peeking) ? ask(`game/seats/${seat}`) : null;
    }),
  );
}

function peek(seat) {
  live.peeking = seat;
  heard(state.table);
}

/** Sends the version that was on the screen, so that a stale or doubled tap is refused. Resolves to whether it counted. */
async function send(view, move) {
  if (live.tapping) return false;
  live.tapping = true;
  try {
    const { dialog } = state;
    await request("game/tap", { name: view.name, version: view.version, tap: move });
    change(state, { dialog: state.dialog === dialog ? null : state.dialog, notice: null });
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const waived = view.seat === null && overruled(move, error);
    notify(error.message, waived && { label: "Allow it", run: () => send(view, waived) });
    return false;
  } finally {
    live.tapping = false;
  }
}

function overruled(move, { rule, canAllow }) {
  if (move.kind === "begin") return rule === "territory_gap_cm" && !move.any_gap && { ...move, any_gap: true };
  if (!canAllow || ["choose_card", "answer", "merge", "split"].includes(move.kind)) return null;
  return { ...move, allow: [...(move.allow ?? []), rule] };
}

export function liveGame() {
  const { game: view, role } = state.table;
  const { table, seat } = view;
  const mover = table.to_move ?? null;
  const game = {
    view,
    table,
    seat,
    live: true,
    isTable: role === "table",
    path: "game",
    picture: view.picture && `game/board.jpg?look=${encodeURIComponent(view.picture)}`,
    hands: live.hands,
    legal: (table.real_cards ? table.legal : live.hands[mover]?.legal) ?? [],
    mayMove: role === "table" || seat === mover,
    tap: (move) => send(view, move),
    touched: () => {},
  };
  return { ...game, handCover: handCover(game, mover) };
}

/** What the table's screen shows in place of, or beside, the hand of the player to move. */
function handCover({ table, isTable }, mover) {
  if (!isTable || table.real_cards || mover === null) return null;
  const player = playersOf(table)[mover];
  if (state.table.hands === "phones")
    return h(".cover", h("p.soft", `${player.name}’s cards are on their phone.`), button("Show the codes", openPhones));
  if (state.table.hands !== "pass") return null;
  if (live.hands[mover]) return button("Hide my cards", () => peek(null));
  return h(
    ".cover",
    h("p", "Pass the screen to ", named(player)),
    primary("Show my cards", () => peek(mover)),
  );
}

const rematch = (view) => attempt(() => request("game/rematch", { name: view.name }).then(closeDialog));

function menu() {
  if (!state.table.game) return null;
  const game = liveGame();
  const leave = () => attempt(() => request("game/leave", {}).then(() => go("home")));
  return h(
    ".menu",
    menuFor(game),
    game.isTable && [
      !game.table.follow_turns &&
        button(`Change the camera${game.view.game === "creatures" ? " or the areas" : ""}`, () => go("camera")),
      button("Review this game", () => go(`past/${encodeURIComponent(game.view.name)}`)),
      button("Start again with the same set-up", () => rematch(game.view)),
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
  const mayUndo = view.can_undo && (isTable || view.entries.at(-1)?.seat === game.seat);
  const tools = [
    isTable && state.table.photos && photoPicker([icon("camera"), "Photo"]),
    tool("undo", "Undo", () => game.tap({ kind: "undo" }), { disabled: !mayUndo, "aria-keyshortcuts": "u Control+z" }),
    voiceButton(),
    isTable && tool("phone", "Phones", openPhones),
    tool("menu", "Menu", () => openDialog("Menu", menu)),
  ];
  const afterwards =
    isTable &&
    h(
      ".row",
      primary("Rematch", () => rematch(view)),
      button("New game", () => go("setup")),
    );
  return h(".whole", { key: view.name }, gameScreen(game, { tools, afterwards }));
}
