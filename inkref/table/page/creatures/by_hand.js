// With a real deck: telling the referee what the camera missed or misread.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { openTap } from "../game/offers.js";
import { named } from "../game/seats.js";
import { button, field, form, numberField, select, submit, tickBox } from "../parts.js";
import { openDialog } from "../state.js";
import { PARTS, RANKS, spoken, SUITS, written } from "./cards.js";

// A dialog may stay open while the game moves on, so it taps with the game as it is by then.
const tap = (move) => liveGame().tap(move);

function pack(use) {
  const card = (code) =>
    button(written(code), () => use(code), { class: "HD".includes(code.at(-1)) && "red", "aria-label": spoken(code) });
  return h(
    ".pack",
    Object.keys(SUITS).map((suit) =>
      h(
        "div",
        RANKS.map((rank) => card(rank + suit)),
      ),
    ),
  );
}

export function askForCard(game, seat, part, battle) {
  openDialog(`What is ${game.players[seat].name}’s ${part}?`, () =>
    pack((card) => tap({ kind: "name_card", seat, part, card, battle })),
  );
}

export function openPart(game, owner, part) {
  const wrongSuit = () =>
    openDialog("Which card is it?", () => pack((card) => tap({ kind: "show_wrong_suit", seat: owner, part, card })));
  const replace = openTap(game, "play_part", { owner, part });
  openDialog(`${game.players[owner].name}’s ${part}`, () =>
    h(
      ".menu",
      replace && button("A new card replaced it", () => tap(replace)),
      (game.isTable || game.seat === owner) && button("It is of the wrong suit", wrongSuit),
      game.isTable && button("It is not there", () => tap({ kind: "correct_part", owner, part, present: false })),
    ),
  );
}

export function openBattle(game, move) {
  const seats = [move.seat, move.opponent];
  const codes = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => [rank + suit, written(rank + suit)]));
  const choice = (seat, part) =>
    field(
      part,
      select([["", "Choose"], ...codes], "", {
        name: `${seat} ${part}`,
        required: true,
        "aria-label": `${game.players[seat].name}’s ${part}`,
      }),
    );
  let forfeit = false;
  const fight = (data) =>
    tap({ ...move, shown: seats.map((seat) => PARTS.map((part) => data.get(`${seat} ${part}`))), forfeit });
  openDialog("Turn both creatures over", () =>
    form(
      fight,
      seats.map((seat) => [
        named(game.players[seat]),
        h(
          ".row",
          PARTS.map((part) => choice(seat, part)),
        ),
      ]),
      game.isTable &&
        tickBox(
          "A wrong suit loses its part",
          false,
          (on) => (forfeit = on),
          "Otherwise, if you allow it, it counts at its rank",
        ),
      submit("Settle it"),
    ),
  );
}

export function openVictories(game) {
  const { seats, victories_to_win: max } = game.table;
  const count = ({ seat, name }) => numberField(name, "victories", seats[seat].victories, { max });
  const save = (data) => tap({ kind: "set_victories", victories: data.getAll("victories").map(Number) });
  openDialog("Victories", () => form(save, h(".row", game.players.map(count)), submit("Save")));
}
