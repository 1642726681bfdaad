// Whose turn it is, and what they may do. What is offered is the referee's list of legal moves.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { named, playersOf, tinted, token } from "../game/seats.js";
import { button, cm, field, form, primary, submit, tickBox } from "../parts.js";
import { change, openDialog } from "../state.js";
import { nameOf, ownedName, titleOf } from "./board.js";
import { cardButton, cardNamed, doodle, sizeHint } from "./cards.js";
import { areaTask, askForArea, askForDrawing, drawingTask, settle } from "./focus.js";

const legal = (game, kind) => (game.legal ?? []).filter((move) => move.kind === kind);
const drawingWith = (game, id) => game.table.drawings.find((each) => each.id === id);
const heldBy = ({ table }, seat) => table.held.filter((held) => held.seat === null || held.seat === seat).map((held) => cardNamed(table, held.card));

/** The card that has been played and is waiting for its ink. */
export function waitingCard(game) {
  const { table } = game;
  if (table.outcome || table.fight) return null;
  return heldBy(game, table.turn.seat).find((card) => card.kind === "modifier" || (card.kind === "object" && !table.turn.played)) ?? null;
}

function byHand(game, card, area, drawing) {
  const seat = game.table.turn.seat;
  if (card.kind === "modifier") {
    return drawing(`Tap the object that gets the ${card.name}.`, (target) => game.tap({ kind: "play_modifier", seat, card: card.name, target }));
  }
  const place = (outline) => game.tap({ kind: "play_object", seat, card: card.name, outline });
  return area(`Tap where the ${card.name} is, or draw round it.`, card.size_cm, place);
}

/** With no camera, the board is ready for the card at once. */
export function standingTask(game) {
  const card = game.mayMove && !game.view.watched && waitingCard(game);
  return card ? { ...byHand(game, card, areaTask, drawingTask), standing: true } : null;
}

export function verdicts({ table }) {
  const open = table.begun && !table.outcome && table.turn.round > 1;
  const verdict = ({ wins }) =>
    wins ? { kind: "beatable", sign: "✓", text: "can be beaten" } : wins === null ? { kind: "unsure", sign: "?", text: "needs a ruler" } : { kind: "holds", sign: "✕", text: "in reach, too strong" };
  return new Map(open ? table.prospects.map((each) => [each.target, verdict(each)]) : []);
}

const choose = (game, seat, card) => game.tap({ kind: "choose_card", seat, card });

/** Real cards: any card of the deck may be the one. */
export function openDeck() {
  const search = { text: "" };
  openDialog("Which card?", () => {
    const game = liveGame();
    const { table } = game;
    const kinds = table.fight ? ["defence"] : ["object", "modifier", "attack"];
    const found = table.cards.filter((card) => kinds.includes(card.kind) && card.name.toLowerCase().includes(search.text.trim().toLowerCase()));
    found.sort((a, b) => a.name.localeCompare(b.name));
    const play = (card) => choose(game, table.to_move, card.name);
    const oninput = (event) => change(search, { text: event.target.value });
    return [
      form(() => found[0] && play(found[0]), h("input", { type: "search", "aria-label": "Find a card", placeholder: "Type its name", autofocus: true, oninput })),
      h(".hand.deck", found.map((card) => cardButton(table, card.name, () => play(card)))),
    ];
  });
}

function hand(game, seat) {
  const { table } = game;
  const cards = game.hands[seat]?.hands[seat];
  if (!cards) return null;
  const mine = seat === table.to_move;
  const discarding = mine && legal(game, "discard").length > 0;
  const offered = new Set(mine ? game.legal.flatMap((move) => [move.card, ...(move.instants ?? [])]) : []);
  const held = heldBy(game, seat).map((card) => card.name);
  const copies = (names, card) => names.filter((name) => name === card).length;
  const isHeld = (card, place) => copies(cards.slice(0, place), card) < copies(held, card);
  const early = (card) => () => {
    const ending = `This ends ${game.players[table.to_move].name}’s turn.`;
    openDialog(`Play the ${card} now?`, () => [h("p", ending), primary("Play it", () => choose(game, seat, card))]);
  };
  const action = (card) => {
    if (!mine) return table.turn.played && !table.fight && !table.outcome && cardNamed(table, card).kind === "object" ? early(card) : null;
    if (!offered.has(card)) return null;
    return discarding ? () => game.tap({ kind: "discard", seat, card }) : () => choose(game, seat, card);
  };
  return h(".hand", { role: "group", "aria-label": `${game.players[seat].name}’s hand` }, cards.map((card, place) => cardButton(table, card, action(card), isHeld(card, place))));
}

function otherHands(game) {
  const others = game.players.filter(({ seat }) => seat !== game.table.to_move && game.hands[seat]);
  const line = (player) => h("p", named(player), " ", game.hands[player.seat].hands[player.seat].join(", "));
  return game.isTable && others.length > 0 && h("details", h("summary", "The other hands"), others.map(line));
}

function advice(game) {
  const { table } = game;
  if (table.fight) {
    const target = drawingWith(game, table.fight.target);
    return `The ${nameOf(target)} (${target.power}) is attacked with ${table.fight.power}. Choose any defence cards, then answer.`;
  }
  if (!table.real_cards && legal(game, "discard").length) return "No card can be played. Discard one.";
  if (!table.turn.played) return `${table.real_cards ? "Take a card, then play one" : "Play a card"}${table.options.movement ? ", or move an object" : ""}.`;
  const extra = table.turn.modifiers < table.options.modifiers_per_turn && legal(game, "play_modifier").length ? "Add a modifier if you like. " : "";
  if (table.turn.round === 1) return `${extra}There are no attacks in the first round, so end the turn.`;
  if (!table.prospects.length) return `${extra}Nothing is in reach, so end the turn.`;
  const byErasing = game.view.watched !== false && !table.options.instants && !table.options.hit_points;
  return `${extra}${byErasing ? "Erase a target to attack it" : "Attack"}, or end the turn.`;
}

function playedCard(game, card) {
  const room = card.kind === "object" ? [`Up to ${cm(card.size_cm)} across: `, h("b", sizeHint(card.size_cm)), "."] : "Add it to one of your objects.";
  const manual = game.mayMove && game.view.watched && button("Place it by hand", () => byHand(game, card, askForArea, askForDrawing));
  return h(".played", doodle(card.name), h("div", h("h4", `Draw the ${card.name}`), h("p", room), h("p.soft", card.text), manual));
}

function targets(game) {
  const marks = verdicts(game);
  const row = ({ target, shots, power, defence, wins }) => {
    const [drawing, verdict] = [drawingWith(game, target), marks.get(target)];
    const attack = legal(game, "attack").some((move) => move.target === target) && (wins || game.table.options.instants || game.table.options.hit_points);
    const why = [token(game.players[drawing.owner]), h("span", h("b", titleOf(drawing)), h("small", `${verdict.sign} ${power} against ${defence}: ${verdict.text}`))];
    return h(
      "li",
      { class: verdict.kind },
      button(why, () => settle(game, shots[0].attacker, target), { class: "bare" }),
      attack && primary("Attack", () => game.tap({ kind: "attack", seat: game.table.turn.seat, target }), { "aria-label": `Attack ${ownedName(game, drawing)}` }),
    );
  };
  const beatableFirst = game.table.prospects.filter((each) => marks.has(each.target)).sort((a, b) => !!b.wins - !!a.wins);
  return !game.table.fight && marks.size > 0 && h("ul.targets", { "aria-label": "Targets" }, beatableFirst.map(row));
}

/** An attack in full: who joins in, and any distance that the table has measured for itself (D9). */
export function openAttack(game, attacker, target, prospect) {
  const shots = new Map(prospect.shots.map((shot) => [shot.attacker, shot]));
  const own = game.table.drawings.filter((each) => shots.has(each.id) || each.id === attacker.id);
  const joins = new Set(own.map((each) => each.id));
  const attack = (data) => {
    const measured = own.filter(({ id }) => joins.has(id) && data.get(id)).map(({ id }) => [id, Number(data.get(id))]);
    liveGame().tap({ kind: "attack", seat: attacker.owner, target: target.id, attackers: [...joins], ruler_cm: measured });
  };
  const row = (each) =>
    h(
      ".row.spread",
      tickBox(nameOf(each), true, (on) => (on ? joins.add(each.id) : joins.delete(each.id)), `power ${each.power}, reach ${cm(each.range_cm)}`),
      game.isTable && field("By ruler, cm", h("input", { name: each.id, type: "number", min: 0, step: "any", placeholder: shots.get(each.id)?.gap.cm.toFixed(1) })),
    );
  openDialog(`Attack ${ownedName(game, target)}`, () => form(attack, own.map(row), game.isTable && h("p.soft", "A ruler’s distance overrules the camera’s."), submit("Attack")));
}

export function moveButton(game, drawing) {
  const seat = drawing.owner;
  const move = (outline) => game.tap({ kind: "move_object", seat, target: drawing.id, outline });
  const start = () => askForArea(`Tap where the ${nameOf(drawing)} is now, or draw round it.`, drawing.size_cm ?? 5, move);
  return legal(game, "move_object").some((each) => each.target === drawing.id) && button("Move", start);
}

function actions(game) {
  const { fight, real_cards: real, to_move: seat, turn } = game.table;
  const card = real && button("Choose the card", openDeck);
  if (fight) return h(".row", card, primary("Answer the attack", () => game.tap({ kind: "defend", seat }), { "aria-keyshortcuts": "Space" }));
  const end = (turn.played ? primary : button)(["End turn", h("kbd", { "aria-hidden": true }, "Space")], () => game.tap({ kind: "end_turn", seat }), { "aria-keyshortcuts": "Space" });
  return h(".row", card, end);
}

export function turnPanel(game) {
  const { table } = game;
  if (table.outcome) return null;
  const player = playersOf(table)[table.to_move];
  const card = waitingCard(game);
  const instants = heldBy(game, table.to_move).filter((each) => each.kind === "attack" || each.kind === "defence");
  const title = game.seat === table.to_move ? "Your turn" : `${player.name}${table.fight ? " defends" : "’s turn"}`;
  return h(
    "section.panel.turn",
    { style: tinted(player) },
    h("header", token(player), h("h2", title), h("small", `Round ${table.turn.round}`, table.options.refill && ` of ${table.options.round_limit}`)),
    card ? playedCard(game, card) : (game.mayMove || game.seat === null) && game.live && h("p.advice", advice(game)),
    instants.length > 0 && h("p", `Ready: ${instants.map((each) => `${each.name} (+${each.power})`).join(", ")}`),
    h(".hints", game.view.watched && !card && game.view.hints.map((hint) => h("p.soft", hint))),
    targets(game),
    game.mayMove && actions(game),
    hand(game, game.seat ?? table.to_move),
    game.handCover,
    otherHands(game),
  );
}
