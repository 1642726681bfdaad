// Choosing the card to play: from a dealt hand, or with real cards from the whole deck.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { openTap } from "../game/offers.js";
import { named } from "../game/seats.js";
import { form } from "../parts.js";
import { change, openDialog } from "../state.js";
import { cardButton, cardNamed, heldBy } from "./cards.js";
import { focus, lift } from "./focus.js";
import { openWild } from "./wild.js";

/** Real cards: any card of the deck may be the one. It lies face up already, so choosing it announces it. */
export function openDeck() {
  const search = { text: "" };
  openDialog("Which card?", () => {
    const game = liveGame();
    const { table } = game;
    const choice = (card) => openTap(game, "choose_card", { card: card.name });
    const found = table.cards.filter(
      (card) => choice(card) && card.name.toLowerCase().includes(search.text.trim().toLowerCase()),
    );
    found.sort((a, b) => a.name.localeCompare(b.name));
    const play = (card) =>
      card.wild
        ? openWild(table, card, null, (wild) => liveGame().tap({ ...choice(card), wild }))
        : game.tap(choice(card));
    const oninput = (event) => change(search, { text: event.target.value });
    return [
      form(
        () => found[0] && play(found[0]),
        h("input", {
          type: "search",
          "aria-label": "Find a card",
          placeholder: "Type its name",
          autofocus: true,
          oninput,
        }),
      ),
      h(
        ".hand.deck",
        found.map((card) => cardButton(table, card.name, () => play(card))),
      ),
    ];
  });
}

export const mayLift = (game, card) => openTap(game, "choose_card", { card }) ?? openTap(game, "discard", { card });

/** A tap only lifts a card, on this screen. Nobody else hears of it until it is played. */
export function hand(game, seat) {
  const { table } = game;
  const cards = game.hands[seat]?.hands[seat];
  if (!cards) return null;
  const mine = seat === table.to_move;
  const held = heldBy(game, seat).map(({ card }) => card.name);
  const copies = (names, card) => names.filter((name) => name === card).length;
  const card = (name, place) => {
    const lifted = mine && focus.lifted?.place === place && focus.lifted.name === name;
    const up = (wild) => lift({ name, place, wild });
    const facts = cardNamed(table, name);
    const raise = () => (facts.wild && !openTap(game, "discard") ? openWild(table, facts, null, up) : up(null));
    const isHeld = copies(cards.slice(0, place), name) < copies(held, name);
    const action = lifted ? () => lift(null) : mine && !isHeld && mayLift(game, name) ? raise : null;
    return cardButton(table, name, action, lifted || isHeld);
  };
  return h(".hand", { role: "group", "aria-label": `${game.players[seat].name}’s hand` }, cards.map(card));
}

export function otherHands(game) {
  const others = game.players.filter(({ seat }) => seat !== game.table.to_move && game.hands[seat]);
  const line = (player) => h("p", named(player), " ", game.hands[player.seat].hands[player.seat].join(", "));
  return game.isTable && others.length > 0 && h("details", h("summary", "The other hands"), others.map(line));
}
