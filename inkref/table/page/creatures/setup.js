// Setting up Creature Battles: the players, the rules, and where on the table each one builds.

import { h } from "../dom.js";
import { photoPicker } from "../game/phones.js";
import { playersOf, tinted, token } from "../game/seats.js";
import { button, field, oneOf, remark, select, tickBox } from "../parts.js";
import { ask } from "../server.js";
import { chosenCamera, draft } from "../setup/draft.js";
import { handle, outlines } from "../setup/handles.js";
import { preview } from "../setup/preview.js";
import { cardsChoice, playerCount, set } from "../setup/rules.js";
import { attempt, change, notify, openDialog, redraw } from "../state.js";
import { PARTS } from "./cards.js";

const SIDES = ["bottom", "left", "top", "right"]; // an owner there faces 0, 90, 180 or 270 degrees
const sideOf = (area) => SIDES[Math.round(area.facing / 90) % 4];

function players() {
  const { players: count, names } = draft.choices;
  return playersOf({
    seats: Array.from({ length: count }, (_, seat) => ({ name: names[seat] || `Player ${seat + 1}` })),
  });
}

/** What the reader has been taught of a deck is kept under its name. */
function deckChoice() {
  const { choices, taught } = draft;
  const recall = () => attempt(async () => (draft.taught = await ask("setup/decks")));
  const filed = choices.deck.trim().toLowerCase().replace(/\s+/g, "-") || "default";
  const decks = taught.map((name) => [name, name]);
  const oninput = (event) => set("deck")(event.target.value);
  return h(
    ".stack",
    { mounted: recall },
    h("h3", "Your deck"),
    decks.length > 0 && oneOf("Taught decks", decks, filed, set("deck")),
    field(
      decks.length ? "Choose a taught deck, or name a new one" : "A name for this deck",
      h("input", { value: choices.deck, placeholder: "Optional", maxlength: 24, oninput }),
      "Cards that you correct are remembered under this name.",
    ),
  );
}

export function creatureRulesStep() {
  const { choices } = draft;
  const rules = choices.creature_rules;
  const put = (name) => (value) => set("creature_rules")({ ...rules, [name]: String(value) });
  const nameBox = ({ seat }) => {
    const oninput = (event) =>
      (choices.names = Array.from({ length: 8 }, (_, each) =>
        each === seat ? event.target.value : (choices.names[each] ?? ""),
      ));
    return h("input", {
      "aria-label": `Player ${seat + 1}`,
      placeholder: `Player ${seat + 1}`,
      value: choices.names[seat] ?? "",
      maxlength: 24,
      oninput,
    });
  };
  const layouts = [
    ["column", "In a column", "The head is farthest from its owner"],
    ["angle", "By angle", "Head upright, body sideways, feet diagonal"],
  ];
  return h(
    ".stack",
    { key: "creature rules" },
    h("h1", "Players and rules"),
    h("h3", "Players"),
    playerCount(8),
    h(
      "ol.seating.columns",
      players().map((player) => h("li", token(player), nameBox(player))),
    ),
    cardsChoice(["A real deck", "The camera reads each battle"]),
    h(
      ".stack",
      !choices.dealt && [
        h("h3", "A creature is laid out"),
        oneOf("Layout", layouts, rules.layout ?? "column", put("layout")),
        deckChoice(),
      ],
    ),
    h("h3", "House rules"),
    h(
      ".columns",
      tickBox("Regrow", rules.regrow === "true", put("regrow"), "After a battle, each fighter plays a card at once"),
      tickBox(
        "Two parts to win",
        rules.two_parts_to_win === "true",
        put("two_parts_to_win"),
        "One part and two draws is a tie",
      ),
      tickBox(
        "Two decks",
        rules.decks === "2",
        (on) => put("decks")(on ? 2 : "auto"),
        "Five or more players always use two",
      ),
    ),
  );
}

const propose = (sides, spot) =>
  attempt(async () => {
    change(draft.choices, await ask("setup/areas", { players: draft.choices.players, sides, spot }));
    if (spot && !draft.choices.spot)
      notify("There is no free room for a battle spot. Seat the players on other sides.");
  });

const middleOf = ({ corners }) =>
  [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);

/** In a column, the head is the far third of the area and the feet the near third. */
function places(area) {
  const [middle, turn] = [middleOf(area), (area.facing * Math.PI) / 180];
  const ahead = [Math.sin(turn), -Math.cos(turn)];
  const along = area.corners.map(([x, y]) => x * ahead[0] + y * ahead[1]);
  const third = (Math.max(...along) - Math.min(...along)) / 3;
  return PARTS.map((part, nth) => {
    const [left, top] = middle.map((at, axis) => `${100 * (at + (1 - nth) * third * ahead[axis])}%`);
    return h("span.place", { style: { left, top } }, part);
  });
}

function adjustable(area, name, player) {
  const moveCorner = (nth) => (to) =>
    change(area, { corners: area.corners.map((at, each) => (each === nth ? to : at)) });
  const moveAll = (to) => {
    const by = middleOf(area).map((from, axis) => {
      const edges = area.corners.map((corner) => corner[axis]);
      return Math.min(Math.max(to[axis] - from, -Math.min(...edges)), 1 - Math.max(...edges));
    });
    area.corners = area.corners.map((corner) => corner.map((at, axis) => Math.min(Math.max(at + by[axis], 0), 1)));
    redraw();
  };
  const inColumn = player && (draft.choices.creature_rules.layout ?? "column") === "column";
  return h(
    ".area",
    { style: player && tinted(player) },
    outlines([area.corners]),
    inColumn && places(area),
    area.corners.map((at, nth) => handle(`Corner ${nth + 1} of ${name}`, at, moveCorner(nth))),
    handle(name, middleOf(area), moveAll, null, player ? token(player) : "⚔"),
  );
}

/** The doctor's advice on a few cards laid face up, before anything secret is dealt. */
const checkCards = () =>
  attempt(async () => {
    const findings = await ask("setup/card-advice");
    const line = ({ verdict, says, advice }) =>
      remark(verdict === "good" ? "good" : "warn", [says, " ", advice && h("span.soft", advice)]);
    openDialog("Can the camera read your cards?", () => h(".advice-list", findings.map(line)));
  });

export function areasStep() {
  const { areas, spot, players: count } = draft.choices;
  const [camera, seated, fit] = [chosenCamera(), players(), areas.length === count];
  const sides = areas.map(sideOf);
  const sits = (player) => {
    const onchange = (event) => propose(sides.with(player.seat, event.target.value), Boolean(spot));
    return field(
      [token(player), ` ${player.name} sits at the`],
      select(
        SIDES.map((side) => [side, side]),
        sides[player.seat],
        { onchange },
      ),
    );
  };
  const overlay = fit && [
    seated.map((player) => adjustable(areas[player.seat], `${player.name}’s area`, player)),
    spot && adjustable(spot, "the battle spot"),
  ];
  return h(
    "div",
    { key: "areas", mounted: () => fit || propose([], false) },
    h("h1", "Where does everyone build?"),
    h(
      ".beside",
      h(
        "div",
        preview(camera, overlay),
        h("p.soft", "Drag an area by its middle or its corners. Keep hands and piles outside the areas."),
      ),
      h(
        ".stack",
        fit && seated.map(sits),
        tickBox(
          "Use a battle spot",
          Boolean(spot),
          (on) => propose(sides, on),
          "If the areas are too far from the camera to read",
        ),
        h(
          ".row",
          button("Lay them out again", () => propose([], false)),
          button("Check the cards", checkCards, { title: "Lay a few cards face up first" }),
          camera.photos && photoPicker("Another photo"),
        ),
      ),
    ),
  );
}
