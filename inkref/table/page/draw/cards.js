// Draw! cards on the screen, with the doodles of the printed ones.

import { h } from "../dom.js";
import { cardDoodle } from "../doodles.js";
import { button, cm, plural } from "../parts.js";

// For a table with no ruler: the largest of these that fits in the room allowed.
const AS_BIG_AS = [
  [0, "coin-sized"],
  [3, "as wide as two fingers"],
  [4, "as wide as a golf ball"],
  [5, "as wide as three fingers"],
  [5.5, "egg-sized"],
  [6.5, "as wide as a tennis ball"],
  [8, "palm-sized"],
  [12, "as long as a marker"],
  [17, "as long as a hand"],
  [22, "as wide as a spread hand"],
  [30, "as long as a forearm"],
];

export const sizeHint = (sizeCm) => AS_BIG_AS.findLast(([least]) => sizeCm >= least)[1];

const signed = (number, shown = String) => `${number < 0 ? "−" : "+"}${shown(Math.abs(number))}`;
const hitPoints = (count) => plural(count, "hit point");

function facts(card, options) {
  if (card.kind === "attack" || card.kind === "defence") return [`instant ${card.kind}`];
  if (card.wild) return ["draw anything", plural(card.budget, "point")];
  const modifier = card.kind === "modifier";
  const amount = (number, shown) => (modifier ? signed(number, shown) : shown(number));
  return [
    modifier ? (card.range_cm ? `range ${signed(card.range_cm, cm)}` : "modifier") : `range ${card.range}`,
    !modifier && `size ${cm(card.size_cm)}`,
    options.hit_points && card.hit_points !== 0 && amount(card.hit_points, hitPoints),
    options.movement && card.move_cm !== 0 && `moves ${amount(card.move_cm, cm)}`,
  ].filter(Boolean);
}

export const cardNamed = (table, name) => table.cards.find((card) => card.name === name);

export function cardButton(table, name, onclick, chosen = false) {
  const card = cardNamed(table, name);
  const power = card.wild ? "?" : card.kind === "object" ? card.power : card.power !== 0 && signed(card.power);
  const lines = facts(card, table.options);
  return button(
    [
      power !== false && h("span.power", power),
      cardDoodle(table, name),
      h("b", name),
      lines.map((line) => h("small", line)),
      card.lines.map((line) => h("small.ability", line)),
    ],
    onclick,
    {
      class: ["card", card.kind, card.wild && "wild"],
      disabled: !onclick,
      title: card.text,
      "aria-pressed": chosen,
      "aria-label": [name, `power ${power || 0}`, ...lines, ...card.lines].join(", "),
    },
  );
}

/** The {card, wild} that have been shown and not yet played, and may be this seat's. */
export const heldBy = ({ table }, seat) =>
  table.held
    .filter((held) => held.seat === null || held.seat === seat)
    .map(({ card, wild }) => ({ card: cardNamed(table, card), wild }));
