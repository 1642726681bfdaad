// Draw! in a minute. It keeps to what holds under every set of house rules.

import { h } from "../dom.js";
import { doodle } from "../doodles.js";

const [RED, BLUE, INK] = ["#cd282d", "#195ac8", "#1b2230"];

const scene = (...things) => h("svg", { viewBox: "0 0 320 130" }, things);
const words = (x, y, text, fill = INK) => h("text", { x, y, fill }, text);

const territory = (cx, name, colour) =>
  h("g", h("circle", { cx, cy: 65, r: 28, fill: "none", stroke: colour, "stroke-width": 2.2 }), words(cx, 69, name, colour));

const object = (name, x, y, colour, power) =>
  h(
    "g",
    { color: colour },
    h("svg", { x: x - 20, y: y - 20, width: 40, height: 40 }, doodle(name)),
    power && [h("circle", { cx: x + 19, cy: y - 19, r: 8, fill: colour }), words(x + 19, y - 15, power, "#fff")],
  );

const range = (cx, cy, r) => h("circle", { cx, cy, r, fill: `${RED}14`, stroke: RED, "stroke-dasharray": "3 3" });
const cross = (x, y) => h("path.erasing", { d: `M${x - 13} ${y - 13}l26 26m0-26l-26 26` });
const homes = () => [territory(38, "Ann", RED), territory(282, "Bo", BLUE)];

const card = () =>
  h(
    "g",
    h("rect", { x: 150, y: 14, width: 72, height: 102, rx: 6, fill: "#fff", stroke: INK }),
    object("cannon", 184, 46, INK),
    words(186, 80, "power 3"),
    words(186, 94, "range 4"),
    words(186, 108, "size 6"),
    h("path", { d: "M144 65h-26l7-6m-7 6l7 6", fill: "none", stroke: INK, "stroke-width": 2 }),
  );

export const intro = [
  {
    heading: "Draw your territory",
    text: "Take a pen each, in different colours if you can. Draw a circle where the screen shows, and sign it.",
    picture: () => scene(homes()),
  },
  {
    heading: "Play a card, and draw it",
    text: "On your turn, draw one card’s object beside your own ink, no bigger than its size. Then step back from the board.",
    picture: () => scene(homes(), object("cannon", 91, 65, RED), card()),
  },
  {
    heading: "Grow toward your rivals",
    text: "Each object has a power and a range. The screen measures every distance, so nobody needs a ruler.",
    picture: () =>
      scene(
        range(134, 58, 54),
        homes(),
        object("cannon", 91, 72, RED, 3),
        object("dragon", 134, 58, RED, 4),
        object("castle", 228, 65, BLUE, 5),
      ),
  },
  {
    heading: "Gang up, and erase",
    text: "Pick an enemy. Add up the power of your objects that have it in range. If that beats its power, wipe it off the board.",
    picture: () =>
      scene(
        range(162, 38, 58),
        range(160, 92, 58),
        homes(),
        object("tank", 98, 65, RED),
        object("dragon", 162, 38, RED, 4),
        object("cannon", 160, 92, RED, 3),
        object("castle", 226, 65, BLUE, 5),
        cross(226, 65),
        words(266, 120, "4 + 3 beats 5"),
      ),
  },
  {
    heading: "Knock a rival out",
    text: "In the usual game, erase an enemy’s territory to win. Tap Rules for the ones in force. If the referee slips, tap Undo.",
    picture: () =>
      scene(
        homes(),
        object("tank", 98, 65, RED),
        object("ufo", 154, 65, RED),
        object("dragon", 216, 38, RED, 4),
        object("cannon", 214, 92, RED, 3),
        cross(282, 65),
      ),
  },
];
