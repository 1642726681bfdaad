// Playing cards, drawn from their codes. The camera's picture of this game is never shown.

import { h } from "../dom.js";

export const PARTS = ["head", "body", "feet"];
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
// The selector after each sign keeps a phone from drawing it as an emoji.
export const SUITS = {
  S: ["♠\ufe0e", "spades"],
  H: ["♥\ufe0e", "hearts"],
  C: ["♣\ufe0e", "clubs"],
  D: ["♦\ufe0e", "diamonds"],
};

const PICTURES = {
  head: "M22 30L14 8L36 18M78 30L86 8L64 18M50 14C24 14 16 34 16 48C16 68 32 80 50 80C68 80 84 68 84 48C84 34 76 14 50 14M36 38v6M64 38v6M34 58H66M42 58l3 8l3-8M53 58l3 8l3-8",
  body: "M38 8H62C76 24 78 56 68 80H32C22 56 24 24 38 8M28 28L10 40L6 28M10 40L4 48M72 28L90 40L94 28M90 40L96 48M42 40H58M40 52H60M42 64H58",
  feet: "M30 8H70M36 8V54L12 66Q8 76 20 76H46V8M64 8V54L88 66Q92 76 80 76H54V8M22 68v8M78 68v8",
};

const COURTS = { J: "jack", Q: "queen", K: "king", A: "ace" };

export const spoken = (code) => `${COURTS[code[0]] ?? code.slice(0, -1)} of ${SUITS[code.at(-1)][1]}`;
export const written = (code) => code.slice(0, -1) + SUITS[code.at(-1)][0];

/** A call with each card's code put into a `form`: `spoken` or `written`. */
export const withCards = (text, form) => text.replace(/\b(?:10|[2-9JQKA])[SHCD]\b/g, form);

const partPicture = (part) =>
  h("svg.doodle", { viewBox: "0 0 100 88", "aria-hidden": true }, h("path", { d: PICTURES[part] }));

export const face = (code) =>
  h(
    "span.playing-card.face",
    { class: "HD".includes(code.at(-1)) && "red", role: "img", "aria-label": spoken(code) },
    h("b", code.slice(0, -1)),
    h("i", SUITS[code.at(-1)][0]),
  );

/** One part of a creature: missing, face down, or face down but known to whoever is looking. */
export function part(name, laid) {
  const state = !laid ? "missing" : laid.card ? spoken(laid.card) : "face down";
  return h(
    "span.playing-card",
    { class: laid ? "back" : "missing", role: "img", "aria-label": `${name}: ${state}` },
    partPicture(name),
    laid?.card
      ? h("b.known", { class: "HD".includes(laid.card.at(-1)) && "red" }, written(laid.card))
      : h("small", laid ? name : `no ${name}`),
  );
}
