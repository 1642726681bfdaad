// The card that is being played: lifted from a hand on this screen, or announced and waiting for its ink.

import { h } from "../dom.js";
import { cardDoodle } from "../doodles.js";
import { liveGame } from "../game/live.js";
import { actions, openTap } from "../game/offers.js";
import { button, cm, primary } from "../parts.js";
import { cardNamed, heldBy, sizeHint } from "./cards.js";
import { areaTask, askForArea, askForDrawing, drawingTask, focus, lift } from "./focus.js";
import { mayLift } from "./hand.js";
import { openWild } from "./wild.js";

/** {card, wild, lifted}, or null. */
export function chosenCard(game) {
  const { table } = game;
  if (!table.begun || table.outcome) return null;
  const { name, wild } = focus.lifted ?? {};
  if (name && game.hands[table.to_move] && mayLift(game, name))
    return { card: cardNamed(table, name), wild, lifted: true };
  const waits = ({ card }) => card.kind === "modifier" || (card.kind === "object" && !table.turn.played);
  return (!table.fight && heldBy(game, table.turn.seat).find(waits)) || null;
}

const isUnnamed = ({ card, wild }) => Boolean(card.wild && !wild);
const needsInk = (game, { card }) => ["object", "modifier"].includes(card.kind) && !openTap(game, "discard");
export const sizeOf = (chosen) => (isUnnamed(chosen) ? 0 : (chosen.wild ?? chosen.card).size_cm);
export const titleFor = ({ card, wild }) => wild?.name ?? `the ${card.called}`;

function byHand(game, chosen, area, drawing) {
  const [{ seat }, { card, wild }] = [game.table.turn, chosen];
  if (card.kind === "modifier") {
    const wearers = actions(game, "choose_card", { card: card.name })[0]?.wearers ?? [];
    return drawing(
      `Tap the object that gets ${titleFor(chosen)}`,
      (target) => game.tap({ kind: "play_modifier", seat, card: card.name, target }),
      wearers,
    );
  }
  const place = (outline) => game.tap({ kind: "play_object", seat, card: card.name, wild, outline });
  return area("Tap where it goes, or draw round it", sizeOf(chosen), place, {
    rangeCm: (wild ?? card).range_cm,
  });
}

const mayPlace = (game, chosen) => game.mayMove && !game.display && needsInk(game, chosen) && !isUnnamed(chosen);

/** With no camera, the board is ready for the card at once. */
export function standingTask(game, room) {
  const chosen = !game.view.watched && chosenCard(game);
  if (!chosen || !mayPlace(game, chosen)) return null;
  return { ...byHand(game, chosen, areaTask, drawingTask), centres: room?.centres, standing: true };
}

export function nameWild(game, { card, wild }) {
  const choice = openTap(game, "choose_card", { card: card.name });
  return openWild(game.table, card, wild, (design) => liveGame().tap({ ...choice, wild: design }));
}

function buttons(game, chosen) {
  const { card, wild, lifted } = chosen;
  const [choice, discard, back] = ["choose_card", "discard", "put_back"].map((kind) =>
    openTap(game, kind, { card: card.name }),
  );
  const announces = choice && (game.view.watched || !needsInk(game, chosen));
  const play = (tap) => () => game.tap(tap).then((done) => done && lift(null));
  if (lifted)
    return [
      announces && primary("Play it", play({ ...choice, wild })),
      discard && primary("Discard it", play(discard)),
      button("Put it back", () => lift(null)),
    ];
  return [
    isUnnamed(chosen) && choice && primary("Name it…", () => nameWild(game, chosen)),
    game.view.watched &&
      mayPlace(game, chosen) &&
      button("Place it by hand", () => byHand(game, chosen, askForArea, askForDrawing)),
    back && button("Put it back", () => game.tap(back)),
  ];
}

export function chosenPanel(game, chosen) {
  const { card, wild } = chosen;
  const across = sizeOf(chosen);
  const title = needsInk(game, chosen) && !isUnnamed(chosen) ? `Draw ${titleFor(chosen)}` : card.name;
  return [
    h(
      ".played",
      cardDoodle(game.table, card.name),
      h(
        "div",
        h("h4", title),
        card.kind === "object" && across > 0 && h("p", `Up to ${cm(across)} across: `, h("b", sizeHint(across)), "."),
        card.kind === "modifier" && h("p", "Add it to one of your objects."),
        wild && h("p", `Power ${wild.power}, range ${cm(wild.range_cm)}.`),
        card.lines.map((line) => h("p", line)),
        h("p.soft", card.text),
      ),
    ),
    h(
      ".row",
      {
        key: card.name,
        mounted: (row) => chosen.lifted && game.view.watched && row.scrollIntoView({ block: "nearest" }),
      },
      buttons(game, chosen),
    ),
  ];
}
