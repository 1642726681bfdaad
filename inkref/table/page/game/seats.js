// How a player is shown: always a shape and a name as well as a colour.

import { h } from "../dom.js";

const PENS = {
  red: "#cd282d",
  blue: "#195ac8",
  green: "#147d46",
  purple: "#8232aa",
  orange: "#b85c00",
  teal: "#007a80",
  pink: "#c2357d",
  brown: "#7d4b23",
  black: "#3c4250",
  yellow: "#857400",
};

// In a box from -10 to 10.
const SHAPES = [
  "M-8 0a8 8 0 1016 0a8 8 0 10-16 0",
  "M0-9L9 7H-9z",
  "M-7-7H7V7H-7z",
  "M0-10L9 0L0 10L-9 0z",
  "M0-10l2.9 6.5 7.1.7-5.3 4.8 1.5 7L0 5.4l-6.2 3.6 1.5-7-5.3-4.8 7.1-.7z",
  "M-3-9h6v6h6v6H3v6h-6V3h-6v-6h6z",
  "M0 9L9-7H-9z",
  "M-8-8H8L-8 8H8z",
];

export function playersOf(table) {
  const { seats } = table;
  const pens = seats.map(({ pens: [pen = ""] = [] }) => Object.keys(PENS).find((known) => pen.includes(known)));
  const spare = Object.keys(PENS).filter((pen) => !pens.includes(pen));
  return seats.map(({ name }, seat) => {
    const ownPen = pens[seat] && pens.indexOf(pens[seat]) === seat;
    return { seat, name, colour: PENS[ownPen ? pens[seat] : spare.shift()], shape: SHAPES[seat] };
  });
}

export const tinted = (player) => ({ "--pen": player.colour });

export const token = (player) =>
  h(
    "svg.token",
    { viewBox: "-16 -16 32 32", style: tinted(player), "aria-hidden": true },
    h("circle", { r: 15 }),
    h("path", { d: player.shape }),
  );

export const named = (player) => h("span.named", token(player), h("bdi", player.name));
