// Creature Battles in a minute.

import { h } from "../dom.js";
import { icon } from "../parts.js";
import { face, part, PARTS } from "./cards.js";

const labelled = (card, label) => h("div", card, h("b", label));
const creature = (...codes) => h(".three", codes.map(face));

export const intro = [
  {
    heading: "Build a creature",
    text: "A creature is three face-down cards: a head, a body and feet. Only you may look at yours.",
    picture: () => PARTS.map((name) => part(name, {})),
  },
  {
    heading: "The suit is the part",
    text: "A spade is a head, a heart a body and a club feet. A diamond can be any part.",
    picture: () => [["KS", "head"], ["8H", "body"], ["5C", "feet"], ["JD", "any"]].map(([code, name]) => labelled(face(code), name)),
  },
  {
    heading: "Help yourself, or spoil a rival",
    text: "On your turn, play one card on any creature and take another. It replaces the old part, so give rivals your low cards.",
    picture: () => [labelled(face("KS"), "for you"), labelled(face("2H"), "for them")],
  },
  {
    heading: "Or battle",
    text: "Two complete creatures can fight. Turn both over: each part goes to the higher card, and more parts wins.",
    picture: () => [labelled(creature("KS", "8H", "JD"), "wins head and feet"), labelled(creature("9D", "10H", "7C"), "wins the body")],
  },
  {
    heading: "Collect victories",
    text: "After a battle, both players build again. In the usual game, the first to three victories wins.",
    picture: () => [icon("cup"), icon("cup"), icon("cup")],
  },
];
