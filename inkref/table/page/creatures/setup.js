// Setting up Creature Battles: the players, the rules, and where on the table each one builds.

import { h } from "../dom.js";
import { playersOf, tinted, token } from "../game/seats.js";
import { button, field, oneOf, select, tickBox } from "../parts.js";
import { ask } from "../server.js";
import { adviceLine, anotherPhoto } from "../setup/board.js";
import { botBox, cardsChoice, choose, draft, faultOf, houseRules, playerCount, set } from "../setup/draft.js";
import { handle, inside, outlines, placed } from "../setup/handles.js";
import { preview } from "../setup/preview.js";
import { chosenCamera, hasCamera } from "../setup/remote.js";
import { attempt, openDialog } from "../state.js";
import { face, PARTS } from "./cards.js";

const SIDES = ["bottom", "left", "top", "right"]; // an owner there faces 0, 90, 180 or 270 degrees
const sideOf = (area) => SIDES[Math.round(area.facing / 90) % 4];

const players = () => playersOf({ seats: draft.view.offers.names.map((name) => ({ name })) });

/** What the reader has been taught of a deck is kept under its name. */
function deckChoice() {
  const { choices, offers } = draft.view;
  const filed = choices.deck.trim().toLowerCase().replace(/\s+/g, "-") || "default";
  const decks = offers.taught.map((name) => [name, name]);
  const oninput = (event) => choose({ deck: event.target.value });
  return [
    h("h3", "Your deck"),
    decks.length > 0 && oneOf("Taught decks", decks, filed, set("deck")),
    field(
      decks.length ? "Choose a taught deck, or name a new one" : "A name for this deck",
      h("input", { value: choices.deck, placeholder: "Optional", maxlength: 24, oninput }),
      "Cards that you correct are remembered under this name.",
    ),
    faultOf("deck"),
  ];
}

function seatRow(player) {
  const { names } = draft.view.choices;
  const oninput = (event) =>
    choose({ names: Array.from({ length: 8 }, (_, seat) => (seat === player.seat ? event.target.value : (names[seat] ?? ""))) });
  const input = h("input", {
    "aria-label": `Player ${player.seat + 1}`,
    placeholder: player.name,
    value: names[player.seat] ?? "",
    maxlength: 24,
    oninput,
  });
  return h("li", token(player), input, botBox(player.seat, "Bot"));
}

function rulesStep() {
  const { choices, takes_camera: takesCamera } = draft.view;
  const note = "Then there is no camera: every move is tapped";
  return [
    h("h1", "Players and rules"),
    playerCount(8),
    h("ol.seats.columns", players().map(seatRow)),
    faultOf("names"),
    cardsChoice(["A real deck", "The camera reads each battle"]),
    !choices.dealt && tickBox("The app says whose turn it is", choices.follow_turns, set("follow_turns"), note),
    h(".stack", takesCamera && deckChoice()),
    houseRules("creature_rules"),
  ];
}

const middleOf = ({ corners }) =>
  [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);

/** In a column, the head is the far third of the area and the feet the near third. */
function places(area) {
  const [middle, turn] = [middleOf(area), (area.facing * Math.PI) / 180];
  const ahead = [Math.sin(turn), -Math.cos(turn)];
  const along = area.corners.map(([x, y]) => x * ahead[0] + y * ahead[1]);
  const third = (Math.max(...along) - Math.min(...along)) / 3;
  const at = (nth) => middle.map((each, axis) => each + (1 - nth) * third * ahead[axis]);
  return PARTS.map((part, nth) => h("span.place", { style: placed(at(nth)) }, part));
}

function adjustable(area, name, player) {
  const drop = () => choose({ areas: draft.view.offers.areas, spot: draft.view.offers.spot });
  const moveCorner = (nth) => (to) => draft.drag(area, { corners: area.corners.with(nth, to) });
  const moveAll = (to) => {
    const by = middleOf(area).map((from, axis) => {
      const edges = area.corners.map((corner) => corner[axis]);
      return Math.min(Math.max(to[axis] - from, -Math.min(...edges)), 1 - Math.max(...edges));
    });
    draft.drag(area, { corners: area.corners.map((corner) => inside(corner.map((at, axis) => at + by[axis]))) });
  };
  const inColumn = player && (draft.view.choices.creature_rules.layout ?? "column") === "column";
  return h(
    ".area",
    { style: player && tinted(player) },
    outlines([area.corners]),
    inColumn && places(area),
    area.corners.map((at, nth) => handle(`Corner ${nth + 1} of ${name}`, at, moveCorner(nth), drop, "")),
    handle(name, middleOf(area), moveAll, drop, player ? token(player) : "⚔"),
  );
}

/** The doctor's advice on a few cards laid face up, before anything secret is dealt. */
const checkCards = () =>
  attempt(async () => {
    const findings = await ask("setup/card-advice");
    openDialog("Can the camera read your cards?", () => h(".advice-list", findings.map(adviceLine)));
  });

function areasStep() {
  const { areas, spot } = draft.view.offers;
  const [camera, seated, sides] = [chosenCamera(draft), players(), areas.map(sideOf)];
  const layOut = (newSides) => choose({ sides: newSides, areas: [], spot: null });
  const sits = (player) => {
    const onchange = (event) => layOut(sides.with(player.seat, event.target.value));
    const options = SIDES.map((side) => [side, side]);
    return field([token(player), ` ${player.name} sits at the`], select(options, sides[player.seat], { onchange }));
  };
  const overlay = [
    areas.map((area, seat) => adjustable(area, `${seated[seat].name}’s area`, seated[seat])),
    spot && adjustable(spot, "the battle spot"),
  ];
  return [
    h("h1", "Where does everyone build?"),
    h(
      ".beside",
      h(
        ".pinned",
        preview(draft, camera, overlay),
        h(".soft.small.hint", "Drag an area by its middle or its corners. Keep hands and piles outside the areas."),
      ),
      h(
        ".stack",
        seated.map(sits),
        tickBox(
          "Use a battle spot",
          Boolean(spot) || draft.view.choices.uses_spot,
          (on) => choose({ uses_spot: on, spot: null }),
          "If the areas are too far from the camera to read",
        ),
        faultOf("areas"),
        h(
          ".row",
          button("Lay them out again", () => layOut([])),
          button("Check the cards", checkCards, { title: "Lay a few cards face up first" }),
          anotherPhoto(draft),
        ),
      ),
    ),
  ];
}

export const setup = {
  about: "Build a creature from three hidden cards, then fight. 2 to 8 players, with any deck of cards.",
  picture: () => h(".parade", ["KS", "8H", "JD"].map(face)),
  steps({ camera }) {
    const fields = ["players", "names", "rules", "deck"];
    const areas = camera && hasCamera(draft) && { id: "areas", name: "Areas", show: areasStep, fields: ["areas"] };
    return [!draft.view.amending && { id: "rules", name: "Rules", show: rulesStep, fields }, camera, areas];
  },
};
