// Before the first turn: the territories appear as they are drawn, and get their players' names.

import { h } from "../dom.js";
import { catchUp, liveGame } from "../game/live.js";
import { token } from "../game/seats.js";
import { button, cm, form, iconButton, submit } from "../parts.js";
import { attempt, redraw, state } from "../state.js";

const TYPING_MS = 1000;

const typed = new Map(); // by pen and place: seats are numbered afresh as territories appear
let firstSeat = 0;
let sent = Promise.resolve();

/** Names are sent by a timer, so a tap here may find another on its way. It then waits, and is made from the result. */
function queue(tapFor) {
  sent = sent.then(async () => {
    const tap = state.table.game && tapFor(liveGame());
    if (tap && (await liveGame().tap(tap))) await attempt(catchUp);
  });
}

/** A name is sent as soon as typing stops, because the first card may begin the game at any moment. */
function type(key, seatOf, name) {
  const send = () =>
    queue(({ table: { seats } }) => {
      const seat = seatOf(seats);
      return seat >= 0 && name.trim() && name.trim() !== seats[seat].name && { kind: "renamed", seat, name };
    });
  clearTimeout(typed.get(key)?.timer);
  typed.set(key, { name, timer: setTimeout(send, TYPING_MS) });
}

const nameBox = (label, value, oninput) =>
  h("input", {
    name: "name",
    "aria-label": label,
    value,
    required: true,
    maxlength: 24,
    autocomplete: "off",
    oninput,
    onfocus: (event) => event.target.select(),
  });

function drawnSeats(game) {
  const { seats } = game.table;
  return game.players.map((player, seat) => {
    const [pen = "no"] = seats[seat].pens;
    const twins = seats.filter((other) => other.pens[0] === pen).length > 1;
    const key = `${game.view.name} ${pen} ${twins && seat}`;
    const name = typed.get(key)?.name ?? player.name;
    const goFirst = () => ((firstSeat = seat), redraw());
    const seatOf = (now) => now.findIndex((each) => (twins ? each.name === player.name : each.pens[0] === pen));
    const rename = (event) => type(key, seatOf, event.target.value);
    return h(
      "li",
      { key },
      token(player),
      nameBox(`Name for the ${pen} pen`, name, rename),
      h("small", `${pen.replaceAll("_", " ")} pen`),
      iconButton("play", `${name} goes first`, goFirst, { "aria-pressed": seat === firstSeat % seats.length }),
      iconButton("close", `Leave out the ${pen} circle`, () => queue(() => ({ kind: "unseat", place: seat }))),
    );
  });
}

function directions({ ring, board_cm: [width] }) {
  if (!ring) return null;
  const where = ([x, y]) =>
    h("li", `${cm(x <= width / 2 ? x : width - x, 0)} from the ${x <= width / 2 ? "left" : "right"}, ${cm(y, 0)} down`);
  return h("details", h("summary", "Where the circles go"), h("ol", ring.centres_cm.map(where)));
}

export function seatingPanel(game) {
  const { seats, ring, bots } = game.table;
  const hints = game.view.watched !== false && game.view.hints.map((hint) => h("p", hint));
  if (!game.isTable) return h("section.panel", h("h2", "Territories"), hints);
  const wanted = (ring?.centres_cm.length ?? 2) - bots;
  const joining =
    bots > 0 && h("p.soft", `${bots > 1 ? `${bots} bots play` : "A bot plays"} too, on the screen’s board.`);
  const begin = (data) => {
    typed.forEach(({ timer }) => clearTimeout(timer));
    const order = seats.map((_, place) => (place + firstSeat) % seats.length);
    queue(({ table }) => !table.begun && { kind: "begin", names: data.getAll("name"), order });
  };
  const byHand = () => {
    const names = Array.from({ length: wanted }, (_, seat) => game.view.known_names[seat] ?? `Player ${seat + 1}`);
    return form(
      begin,
      h(
        "ol.seating",
        names.map((name, seat) => h("li", nameBox(`Player ${seat + 1}`, name))),
      ),
      joining,
      submit("Begin"),
    );
  };
  if (!game.view.watched && !seats.length) return h("section.panel", h("h2", "Who is playing?"), byHand());
  return h(
    "section.panel",
    h("h3", `${seats.length} of ${Math.max(wanted, seats.length)} seen`),
    h("h2", "Draw your territories"),
    hints,
    seats.length > 0 &&
      form(
        begin,
        h("ol.seating", drawnSeats(game)),
        joining,
        seats.length + bots > 1 ? submit("Begin") : button("Begin", null, { disabled: true }),
      ),
    directions(game.table),
    !seats.length &&
      h(
        "details",
        h("summary", "The camera does not see them"),
        h("p.soft", "Begin with the territories where the circles are shown."),
        byHand(),
      ),
  );
}
