// Setting up Draw!: players, rules and deck, and with printed cards the spot where they are laid.

import { h } from "../dom.js";
import { doodle } from "../doodles.js";
import { button, icon, oneOf, plural, remark } from "../parts.js";
import { download, request } from "../server.js";
import {
  botBox,
  cardsChoice,
  choose,
  draft,
  faultOf,
  fileButton,
  houseRules,
  playerCount,
  set,
} from "../setup/draft.js";
import { handle, outlines } from "../setup/handles.js";
import { paint } from "../setup/preview.js";
import { hasCamera, pause, quietly } from "../setup/remote.js";
import { PAPER } from "../setup/scale.js";
import { attempt } from "../state.js";

const LEAST_SPOT_CM = 7; // a card's short side
const NEW_PICTURE_MS = 1500; // so that a box shows soon after it is drawn
const TURNS = ["first", "second", "third", "fourth", "fifth", "sixth"];
const PRESETS = [
  ["revised", "Revised", "Take a territory to win. Shorter, and ends in a knockout."],
  ["classic", "Classic", "The original rules. Erase everything a player has."],
];

const between = (least, value, most) => Math.min(Math.max(value, least), most);

function deckChoice() {
  const { offers, choices } = draft.view;
  const decks = offers.decks.map(({ id, name, about, cards }) => [id, name, `${plural(cards, "card")}. ${about}`]);
  const print = () => attempt(() => download(`setup/cards.pdf?paper=${PAPER}`, "deck.pdf"));
  return [
    h("h3", "Deck"),
    oneOf("Deck", decks, choices.deck, set("deck")),
    faultOf("deck"),
    h(
      ".row",
      fileButton("Open a deck: CSV or YAML", "deck", ".csv,.yaml,.yml"),
      button([icon("print"), "Print the deck"], print),
    ),
  ];
}

function botSeats() {
  const boxes = TURNS.slice(0, draft.view.choices.players).map((turn, seat) => botBox(seat, `A bot goes ${turn}`));
  return h(".stack", h("h3", "Bots among them"), h(".row.loose", boxes));
}

function rulesStep() {
  const { choices, offers } = draft.view;
  return [
    h("h1", "Players and rules"),
    h(".halves", playerCount(6), choices.dealt && botSeats()),
    h("p.soft", offers.layout),
    deckChoice(),
    cardsChoice(["Printed cards", "Lay each on the board, or hold it up to the camera"]),
    h("h3", "Rules"),
    oneOf("Rules", PRESETS, choices.preset, set("preset")),
    houseRules("rules"),
  ];
}

async function showBoard(canvas) {
  while (canvas.isConnected) {
    const jpeg = await (await quietly(request("setup/board.jpg")))?.blob();
    if (jpeg) paint(canvas, await createImageBitmap(jpeg));
    await pause(NEW_PICTURE_MS);
  }
}

function adjustable([left, top, right, bottom], [width, height]) {
  const share = ([x, y]) => [x / width, y / height];
  const [across, down] = [right - left, bottom - top];
  const put = (spot) => draft.drag(draft.view.offers, { spot_cm: spot });
  const drop = () => choose({ spot_cm: draft.view.offers.spot_cm });
  const move = ([x, y]) => {
    const from = [between(0, x * width - across / 2, width - across), between(0, y * height - down / 2, height - down)];
    put([...from, Math.min(from[0] + across, width), Math.min(from[1] + down, height)]);
  };
  const corner = (at, opposite) => Math.min(at, Math.max(opposite - LEAST_SPOT_CM, 0));
  const stretch = ([x, y]) => put([corner(x * width, right), corner(y * height, bottom), right, bottom]);
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ].map(share);
  return [
    outlines([corners]),
    handle("The card spot’s corner", corners[0], stretch, drop, ""),
    handle("The card spot", share([left + across / 2, top + down / 2]), move, drop, icon("move")),
  ];
}

function crowdsATerritory([left, top, right, bottom], ring) {
  const away = ([x, y]) => Math.hypot(x - between(left, x, right), y - between(top, y, bottom));
  return ring?.centres_cm.some((centre) => away(centre) < ring.across_cm / 2);
}

function board({ spot_cm: spot, ring }, [width, height]) {
  const home = ([cx, cy]) => h("g.guide", h("circle", { cx, cy, r: ring.across_cm / 2 }));
  return h(
    ".preview.straight",
    h("canvas", { role: "img", "aria-label": "The board", style: { "--aspect": width / height }, mounted: showBoard }),
    h("svg.outlines", { viewBox: `0 0 ${width} ${height}` }, ring?.centres_cm.map(home)),
    spot && adjustable(spot, [width, height]),
  );
}

function spotStep() {
  const { offers, choices, board_cm: size } = draft.view;
  const spot = offers.spot_cm;
  const ways = [
    [true, "In a card spot", "Lay each card on top of the last. Cards elsewhere on the board do not count."],
    [false, "Anywhere on the board", "Only one card may lie face up at a time."],
  ];
  return [
    h("h1", "Where are cards played?"),
    h(
      ".beside",
      h(
        ".pinned",
        size && board(offers, size),
        h(".soft.small.hint", spot && "Drag the spot where you like, clear of the circles, and draw a box there in any pen."),
      ),
      h(
        ".stack",
        oneOf("Where cards are played", ways, choices.uses_spot, set("uses_spot")),
        h("p.soft", "Is the board on a wall? Then hold each card near the camera for a second."),
        spot && crowdsATerritory(spot, offers.ring) && remark("warn", "A territory goes there. Move the spot."),
      ),
    ),
  ];
}

export const setup = {
  about: "Draw armies on a whiteboard and erase each other’s. 2 to 6 players, with markers.",
  picture: () => h(".parade", ["cannon", "castle", "dragon"].map((name) => doodle(name))),
  steps({ camera, board: finding }) {
    if (draft.view.amending) return [camera, finding];
    const rules = { id: "rules", name: "Rules", show: rulesStep, fields: ["players", "rules", "deck"] };
    const printed = hasCamera(draft) && !draft.view.choices.dealt;
    return [camera, finding, rules, printed && { id: "cards", name: "Cards", show: spotStep, fields: [] }];
  },
};
