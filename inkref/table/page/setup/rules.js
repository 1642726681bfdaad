// Draw!'s players, preset, house rules, deck and cards.

import { h } from "../dom.js";
import { handsChoice } from "../game/phones.js";
import { button, field, filePicker, icon, oneOf, plural, select, tickBox } from "../parts.js";
import { ask, download } from "../server.js";
import { attempt, change } from "../state.js";
import { PAPER } from "./board.js";
import { draft } from "./draft.js";

const SWITCHES = [
  ["instants", "Instant cards", "A defender may answer an attack"],
  ["hit_points", "Hit points", "Strong objects can be worn down"],
  ["movement", "Movement", "Move an object instead of playing a card"],
  ["grid", "Grid", "Count distances in cells on the screen"],
  ["refill", "Refill hands", "Draw back up to five, until a round limit"],
];
const LISTS = [
  [
    "victory",
    "To win",
    [
      ["first_territory", "Take the first territory"],
      ["last_territory", "Hold the last territory"],
      ["last_object", "Have the last object"],
    ],
  ],
  [
    "placement",
    "New objects go",
    [
      ["connected", "Next to your own"],
      ["anywhere", "Anywhere"],
    ],
  ],
];
const VALUES = [
  ["territory_gap_cm", "Gap between territories", "auto, off, or cm"],
  ["modifiers_per_turn", "Extra modifiers a turn"],
  ["size_spread", "Spread of sizes", "1 as printed, 0 all alike"],
  ["territory_power", "A territory’s power", null, (rule) => rule("victory") !== "last_object"],
  [
    "territory_hit_points",
    "A territory’s hit points",
    null,
    (rule) => rule("victory") !== "last_object" && rule("hit_points") === "true",
  ],
  ["round_limit", "Round limit", null, (rule) => rule("refill") === "true"],
  ["grid_cell_cm", "Grid cell, cm", null, (rule) => rule("grid") === "true"],
];

export const set = (name) => (value) => change(draft.choices, { [name]: value });

function houseRules() {
  const { preset, rules } = draft.choices;
  const standard = (name) => String(draft.presets[preset][name] ?? "off");
  const rule = (name) => (name in rules ? rules[name] : standard(name));
  const put = (name, value) => {
    const others = Object.entries(rules).filter(([other]) => other !== name);
    set("rules")(Object.fromEntries(String(value) === standard(name) ? others : [...others, [name, String(value)]]));
  };
  const applies = ([, , , needs]) => !needs || needs(rule);
  const typed = (name) => (event) => put(name, event.target.value);
  const changes = Object.keys(rules).length;
  return h(
    "details.panel",
    h("summary", "House rules", changes > 0 && ` (${plural(changes, "change")})`),
    h(
      ".columns",
      SWITCHES.filter(applies).map(([name, label, note]) =>
        tickBox(label, rule(name) === "true", (on) => put(name, on), note),
      ),
    ),
    h(
      ".columns",
      LISTS.map(([name, label, options]) => field(label, select(options, rule(name), { onchange: typed(name) }))),
      VALUES.filter(applies).map(([name, label, note]) =>
        field(label, h("input", { key: name, value: rule(name), maxlength: 60, oninput: typed(name) }), note),
      ),
    ),
  );
}

export const playerCount = (most) =>
  h(
    ".counts",
    oneOf(
      "Players",
      Array.from({ length: most - 1 }, (_, nth) => [nth + 2, String(nth + 2)]),
      draft.choices.players,
      set("players"),
    ),
  );

export const cardsChoice = (real) => [
  h("h3", "Cards"),
  oneOf(
    "Cards",
    [
      [true, "The app deals", "Nothing to print or shuffle"],
      [false, ...real],
    ],
    draft.choices.dealt,
    set("dealt"),
  ),
  h(".stack", draft.choices.dealt && handsChoice(draft.choices.hands, set("hands"))),
];

function deck() {
  const { name, cards, own } = draft.deck;
  const use = (body, method) => attempt(async () => (draft.deck = await ask("setup/deck", body, method)));
  const print = () => attempt(() => download(`setup/deck.pdf?paper=${PAPER}`, "deck.pdf", draft.choices));
  return h(
    ".row.spread",
    h("p", h("b", name), h("span.soft", ` · ${plural(cards, "card")}`)),
    h(
      ".row",
      button([icon("print"), "Print the deck"], print),
      filePicker("Use my own deck file", ".yaml,.yml", (file) => use(file, "PUT")),
      own && button("Use the standard deck", () => use(undefined, "DELETE")),
    ),
  );
}

export function rulesStep() {
  const presets = [
    ["revised", "Revised", "Take a territory to win. Shorter, and ends in a knockout."],
    ["classic", "Classic", "The original rules. Erase everything a player has."],
  ];
  return h(
    ".stack",
    { key: "rules" },
    h("h1", "Players and rules"),
    h("h3", "Players"),
    playerCount(6),
    h("h3", "Rules"),
    oneOf("Rules", presets, draft.choices.preset, (preset) => change(draft.choices, { preset, rules: {} })),
    houseRules(),
    cardsChoice(["Printed cards", "Lay each on the board, or hold it up to the camera"]),
    h("h3", "Deck"),
    deck(),
  );
}
