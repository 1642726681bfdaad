// Whose turn it is, and what they may do. What is offered is the referee's list of legal moves.

import { h } from "../dom.js";
import { tinted, token } from "../game/seats.js";
import { button, cm, primary } from "../parts.js";
import { targets } from "./attacks.js";
import { drawingWith, nameOf } from "./board.js";
import { doodle, heldBy, sizeHint } from "./cards.js";
import { areaTask, askForArea, askForDrawing, drawingTask } from "./focus.js";
import { hand, openDeck, otherHands } from "./hand.js";

/** The card that has been played and is waiting for its ink. */
export function waitingCard(game) {
  const { table } = game;
  if (table.outcome || table.fight) return null;
  return (
    heldBy(game, table.turn.seat).find(
      (card) => card.kind === "modifier" || (card.kind === "object" && !table.turn.played),
    ) ?? null
  );
}

function byHand(game, card, area, drawing) {
  const seat = game.table.turn.seat;
  if (card.kind === "modifier") {
    return drawing(`Tap the object that gets the ${card.name}.`, (target) =>
      game.tap({ kind: "play_modifier", seat, card: card.name, target }),
    );
  }
  const place = (outline) => game.tap({ kind: "play_object", seat, card: card.name, outline });
  return area(`Tap where the ${card.name} is, or draw round it.`, card.size_cm, place);
}

/** With no camera, the board is ready for the card at once. */
export function standingTask(game) {
  const card = game.mayMove && !game.view.watched && waitingCard(game);
  return card ? { ...byHand(game, card, areaTask, drawingTask), standing: true } : null;
}

function howToPlay({ table, view }) {
  if (!table.real_cards) return "Play a card";
  if (!view.watched) return "Take a card, then play one";
  return `Take a card, then lay one face up ${table.spot_cm ? "in the card spot" : "on the board"}`;
}

function advice(game) {
  const { table } = game;
  if (table.fight) {
    const target = drawingWith(game, table.fight.target);
    return `The ${nameOf(target)} (${target.power}) is attacked with ${table.fight.power}. Choose any defence cards, then answer.`;
  }
  if (!table.real_cards && game.offered("discard").length) return "No card can be played. Discard one.";
  if (!table.turn.played) return `${howToPlay(game)}${table.options.movement ? ", or move an object" : ""}.`;
  const extra =
    table.turn.modifiers < table.options.modifiers_per_turn && game.offered("play_modifier").length
      ? "Add a modifier if you like. "
      : "";
  const goOn = table.real_cards && game.view.watched ? "the next player may go on" : "end the turn";
  if (table.turn.round === 1) return `${extra}There are no attacks in the first round, so ${goOn}.`;
  if (!table.prospects.length) return `${extra}Nothing is in reach, so ${goOn}.`;
  const byErasing = game.view.watched !== false && !table.options.instants && !table.options.hit_points;
  if (byErasing && table.prospects.every(({ wins }) => wins === false))
    return `${extra}Nothing in reach can be beaten, so ${goOn}.`;
  return `${extra}${byErasing ? "Erase a target to attack it" : "Attack"}, or ${goOn}.`;
}

function playedCard(game, card) {
  const room =
    card.kind === "object"
      ? [`Up to ${cm(card.size_cm)} across: `, h("b", sizeHint(card.size_cm)), "."]
      : "Add it to one of your objects.";
  const manual =
    game.mayMove &&
    game.view.watched &&
    button("Place it by hand", () => byHand(game, card, askForArea, askForDrawing));
  return h(
    ".played",
    doodle(card.name),
    h("div", h("h4", `Draw the ${card.name}`), h("p", room), h("p.soft", card.text), manual),
  );
}

export function moveButton(game, drawing) {
  const seat = drawing.owner;
  const move = (outline) => game.tap({ kind: "move_object", seat, target: drawing.id, outline });
  const start = () =>
    askForArea(`Tap where the ${nameOf(drawing)} is now, or draw round it.`, drawing.size_cm ?? 5, move);
  return game.offered("move_object").some((each) => each.target === drawing.id) && button("Move", start);
}

function actions(game) {
  const { fight, real_cards: real, to_move: seat, turn } = game.table;
  const card = real && button("Choose the card", openDeck);
  if (fight)
    return h(
      ".row",
      card,
      primary("Answer the attack", () => game.tap({ kind: "defend", seat }), { "aria-keyshortcuts": "Space" }),
    );
  const end = (turn.played ? primary : button)(
    ["End turn", h("kbd", { "aria-hidden": true }, "Space")],
    () => game.tap({ kind: "end_turn", seat }),
    { "aria-keyshortcuts": "Space" },
  );
  return h(".row", card, end);
}

export function turnPanel(game) {
  const { table } = game;
  if (table.outcome) return null;
  const player = game.players[table.to_move];
  const card = waitingCard(game);
  const instants = heldBy(game, table.to_move).filter((each) => each.kind === "attack" || each.kind === "defence");
  const title = game.seat === table.to_move ? "Your turn" : `${player.name}${table.fight ? " defends" : "’s turn"}`;
  return h(
    "section.panel.turn",
    { style: tinted(player) },
    h(
      "header",
      token(player),
      h("h2", title),
      h("small", `Round ${table.turn.round}`, table.options.refill && ` of ${table.options.round_limit}`),
    ),
    card ? playedCard(game, card) : (game.mayMove || game.seat === null) && game.live && h("p.advice", advice(game)),
    instants.length > 0 && h("p", `Ready: ${instants.map((each) => `${each.name} (+${each.power})`).join(", ")}`),
    h(".hints", game.view.watched && game.view.hints.map((hint) => h("p.soft", hint))),
    targets(game),
    game.mayMove && actions(game),
    hand(game, game.seat ?? table.to_move),
    game.handCover,
    otherHands(game),
  );
}
