// The game being played, as the server last told it.

import { h } from "../dom.js";
import { button, primary } from "../parts.js";
import { ask } from "../server.js";
import { change, notify, slice, state } from "../state.js";
import { openPhones } from "./phones.js";
import { named, playersOf } from "./seats.js";
import { send } from "./taps.js";
import { speak } from "./voice.js";

const live = slice("live", {
  hands: [], // by seat: what that seat knows, where this screen may show it
  peeking: null, // in pass-and-play, the seat that is holding the screen
  invitedTo: null, // the game whose codes this screen has shown unasked
});
let newest = null; // the server's last message, which is ahead of `state.table` while its hands are fetched
let showing = null;
let shows = 0;

export const isDisplay = () => location.hash === "#display";

export function heard(table) {
  newest = table;
  return (showing = show(table));
}

/** For when the hands or codes that this screen may show have changed. */
export const showAgain = () => newest && heard(newest);

/** Resolves once the page shows every tap made so far. An answer that news has overtaken is dropped. */
export async function catchUp() {
  const table = await ask("game");
  await (table.game?.version > newest.game?.version ? heard(table) : showing);
}

async function show(table) {
  const nth = ++shows;
  const [before, now] = [state.table?.game, table.game];
  const sameMover = (view) => view?.table.to_move === now?.table.to_move && view?.begun === now?.begun;
  if (before?.name !== now?.name || !sameMover(before)) live.peeking = null;
  const hands = await handsFor(table).catch(() => []);
  if (nth !== shows) return showing;
  if (now && before?.name === now.name) {
    if (!isDisplay()) speak(toSay(before, now), now);
    if (before.version !== now.version && state.notice?.action) notify();
  }
  live.hands = hands;
  change(state, { table, lost: null });
  invite();
}

function toSay(before, now) {
  const fresh = now.entries.filter((entry) => entry.number > (before.entries.at(-1)?.number ?? 0));
  const calls = fresh.flatMap((entry) => [...(entry.said.length ? [entry.headline] : []), ...entry.asked]);
  const mover = now.table.to_move !== before.table.to_move && now.table.seats[now.table.to_move];
  const turn = mover && !calls.at(-1)?.includes("turn") && `${mover.name} to play.`;
  return [...calls, turn, now.trouble && !before.trouble && "The referee needs help. Look at the screen."].filter(Boolean);
}

/** Shows the codes once, when hands are on phones and someone has none yet. */
function invite() {
  const { game: view, role, hands } = state.table ?? {};
  const wanted = role === "table" && hands === "phones" && view?.unjoined.length && !view.table.real_cards;
  if (!wanted || view.winners || location.hash.length > 1 || live.invitedTo === view.name) return;
  live.invitedTo = view.name;
  openPhones();
}

async function handsFor({ game: view, role, hands: mode }) {
  if (!view?.begun || view.table.real_cards || isDisplay()) return [];
  return Promise.all(
    playersOf(view.table).map(({ seat }) => {
      if (role === "seat") return seat === view.seat ? view.table : null;
      const shown = mode === "open" || (mode === "pass" && seat === live.peeking);
      return shown && !view.bots.includes(seat) ? ask(`game/seats/${seat}`) : null;
    }),
  );
}

function peek(seat) {
  live.peeking = seat;
  showAgain();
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
    mayMove: role === "table" || seat === mover,
    tap: (move) => send(view, move),
    touched: () => {},
  };
  return { ...game, handCover: handCover(game, mover) };
}

/** What the table's screen shows in place of, or beside, the hand of the player to move. */
function handCover({ view, table, isTable }, mover) {
  if (!isTable || table.real_cards || mover === null) return null;
  const player = playersOf(table)[mover];
  if (view.bots.includes(mover)) return h(".cover", h("p.soft", `${player.name} is thinking…`));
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
