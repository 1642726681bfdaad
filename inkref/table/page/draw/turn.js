// Whose turn it is, and what to do now.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { actions, openTap, openTaps } from "../game/offers.js";
import { tinted, token } from "../game/seats.js";
import { button, primary } from "../parts.js";
import { openDialog } from "../state.js";
import { targets } from "./attacks.js";
import { drawingWith, isOnScreen, ownedName } from "./board.js";
import { cardNamed, heldBy } from "./cards.js";
import { chosenCard, chosenPanel, titleFor } from "./chosen.js";
import { hand, openDeck, otherHands } from "./hand.js";
import { showReplay } from "./replay.js";

const STEPS = ["Pick a card", "Draw it", "Attack"];

function howToPlay(game) {
  const { table, view } = game;
  const how = !table.real_cards
    ? "Pick a card to play"
    : view.watched
      ? `Take a card, then lay one face up ${table.spot_cm ? "in the card spot" : "on the board"}`
      : "Take a card, then choose the one to play";
  return `${how}${table.options.movement ? ", or move an object" : ""}.`;
}

function howToAttack(game) {
  const { table, view } = game;
  const goOn = table.real_cards && view.watched ? "the next player may go on" : "end the turn";
  if (table.turn.round === 1) return `There are no attacks in the first round, so ${goOn}.`;
  if (!table.prospects.length) return `Nothing is in range, so ${goOn}.`;
  const beatable = table.prospects.filter(({ wins }) => wins).map(({ target }) => drawingWith(game, target));
  if (!beatable.length && table.prospects.some(({ wins }) => wins === null))
    return `Settle the close one with a ruler, or ${goOn}.`;
  if (!beatable.length) return `Nothing in range can be beaten, so ${goOn}.`;
  const declared = view.watched === false || table.options.instants || table.options.hit_points;
  const byErasing = !declared && !beatable.every((each) => isOnScreen(game, each));
  return `${byErasing ? "Wipe a target off the board to attack it" : "Choose a target to attack"}, or ${goOn}.`;
}

/** One line that tells the player to move what to do. It gives away nothing of their hand that this screen lacks. */
export function advice(game) {
  const { table } = game;
  if (!table.begun) return "Each player draws a circle with their name in it.";
  if (table.outcome || table.seats[table.to_move].bot) return null;
  if (table.fight) {
    const target = ownedName(game, drawingWith(game, table.fight.target));
    return `${target} is attacked with ${table.fight.power}. Play any defence cards, then answer.`;
  }
  const chosen = chosenCard(game);
  if (chosen && !chosen.lifted)
    return chosen.card.wild && !chosen.wild ? "Name the wild card." : `Draw ${titleFor(chosen)}`;
  if (chosen && !openTap(game, "discard")) return "Play it, or pick another card.";
  if (openTap(game, "discard")) return "No card can be played. Discard one.";
  if (!table.turn.played && !table.turn.modifiers) return howToPlay(game);
  const kinds = openTaps(game, "choose_card").map(({ card }) => cardNamed(table, card).kind);
  if (kinds.includes("object")) return `You may still play an object. ${howToAttack(game)}`;
  return (kinds.includes("modifier") ? "Add a modifier if you like. " : "") + howToAttack(game);
}

function steps({ table }, chosen) {
  const now = chosen ? 1 : table.turn.played ? 2 : 0;
  const step = (text, nth) => h("li", { "aria-current": nth === now && "step", class: nth < now && "done" }, text);
  return h("ol.turn-steps", { "aria-label": "Steps of a turn" }, STEPS.map(step));
}

/** A turn that is not settled can be ended only by the table, once it has read why. */
function endTurn(game) {
  const [end, anyway] = [openTap(game, "end_turn"), actions(game, "end_turn").find((each) => each.objection)];
  const { played, modifiers } = game.table.turn;
  if (end) {
    const ready = played && !game.table.prospects.some(({ wins }) => wins);
    const label = ["End turn", h("kbd", { "aria-hidden": true }, "Space")];
    return (ready ? primary : button)(label, () => game.tap(end), { "aria-keyshortcuts": "Space" });
  }
  const confirm = () =>
    openDialog("End the turn anyway?", () => [
      h("p", anyway.objection),
      primary("End it anyway", () => liveGame().tap(anyway.tap)),
    ]);
  if (chosenCard(game)?.lifted) return null;
  return anyway && button(played || modifiers ? "End turn anyway…" : "Skip this turn…", confirm, { class: "quiet" });
}

function buttons(game) {
  const defend = openTap(game, "defend");
  return h(
    ".row",
    game.table.real_cards && openTap(game, "choose_card") && button("Choose the card", openDeck),
    defend ? primary("Answer the attack", () => game.tap(defend), { "aria-keyshortcuts": "Space" }) : endTurn(game),
  );
}

function readyInstants(game) {
  const row = ({ card }) => {
    const back = openTap(game, "put_back", { card: card.name });
    return h(
      ".row.spread",
      h("p", `Ready: ${card.name} (+${card.power})`),
      back && button("Put it back", () => game.tap(back)),
    );
  };
  return heldBy(game, game.table.to_move)
    .filter(({ card }) => card.kind === "attack" || card.kind === "defence")
    .map(row);
}

export function turnPanel(game) {
  const { table } = game;
  if (table.outcome) return null;
  const player = game.players[table.to_move];
  const chosen = chosenCard(game);
  const guided = game.live && game.mayMove && !table.seats[table.to_move].bot;
  const title = game.seat === table.to_move ? "Your turn" : `${player.name}${table.fight ? " defends" : "’s turn"}`;
  const cards = hand(game, game.seat ?? table.to_move);
  const picking = !table.turn.played && (!chosen || chosen.lifted); // the hand then leads, and holds still under a tap
  const wipe = game.view.watched && table.to_wipe.map((each) => ownedName(game, each)).join(" and ");
  return h(
    "section.panel.turn",
    { style: tinted(player) },
    h(
      "header",
      token(player),
      h("h2", title),
      h("small", `Round ${table.turn.round}`, table.options.refill && ` of ${table.options.round_limit}`),
    ),
    wipe && h("p.wipe", `Wipe ${wipe} off the board.`),
    guided && !table.fight && steps(game, chosen),
    guided && (!chosen || chosen.lifted) && h("p.advice", advice(game)),
    picking && cards,
    h(".stack", chosen && chosenPanel(game, chosen)),
    h(".stack", readyInstants(game)),
    h(".hints", game.view.watched && game.view.hints.map((hint) => h("p.soft", hint))),
    targets(game),
    buttons(game),
    !picking && cards,
    game.handCover,
    otherHands(game),
    table.last_call?.close && button("Replay the close call", showReplay, { class: "quiet" }),
  );
}
