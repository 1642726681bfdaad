// Draw! with printed cards: marking the spot where they are laid.

import { h } from "../dom.js";
import { pictureAt } from "../draw/picture.js";
import { icon, oneOf, remark } from "../parts.js";
import { ask } from "../server.js";
import { attempt, change } from "../state.js";
import { draft } from "./draft.js";
import { handle, outlines } from "./handles.js";

const LEAST_CM = 7; // a card's short side
const NEW_PICTURE_MS = 1500; // so that a box shows soon after it is drawn

const shown = { picture: null };
const put = (spot) => change(draft.choices, { spot_cm: spot });
const between = (least, value, most) => Math.min(Math.max(value, least), most);

function refresh(element) {
  if (!element.isConnected) return;
  change(shown, { picture: `setup/board.jpg?at=${Date.now()}` });
  setTimeout(refresh, NEW_PICTURE_MS, element);
}

/** Last time's spot stands, if it is still on the board. */
const propose = () =>
  attempt(async () => {
    draft.proposal = null;
    draft.proposal = await ask("setup/spot", draft.choices);
    const fits = draft.choices.spot_cm?.every((edge, side) => edge <= draft.found.board_cm[side % 2]);
    if (draft.wantsSpot && !fits) put(draft.proposal.spot_cm);
  });

function adjustable([left, top, right, bottom], [width, height]) {
  const share = ([x, y]) => [x / width, y / height];
  const [across, down] = [right - left, bottom - top];
  const move = ([x, y]) => {
    const from = [between(0, x * width - across / 2, width - across), between(0, y * height - down / 2, height - down)];
    put([...from, Math.min(from[0] + across, width), Math.min(from[1] + down, height)]);
  };
  const stretch = ([x, y]) =>
    put([
      Math.min(x * width, Math.max(right - LEAST_CM, 0)),
      Math.min(y * height, Math.max(bottom - LEAST_CM, 0)),
      right,
      bottom,
    ]);
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ].map(share);
  return [
    outlines([corners]),
    handle("The card spot’s corner", corners[0], stretch),
    handle("The card spot", share([left + across / 2, top + down / 2]), move, null, icon("move")),
  ];
}

function crowdsATerritory([left, top, right, bottom], ring) {
  const away = ([x, y]) => Math.hypot(x - between(left, x, right), y - between(top, y, bottom));
  return ring?.centres_cm.some((centre) => away(centre) < ring.across_cm / 2);
}

function board(spot, ring) {
  const [width, height] = draft.found.board_cm;
  const home = ([cx, cy]) => h("g.guide", h("circle", { cx, cy, r: ring.across_cm / 2 }));
  return h(
    ".preview.straight",
    { style: { "--aspect": width / height }, mounted: refresh },
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The board" },
      h("image", { href: pictureAt(shown.picture), width, height, preserveAspectRatio: "none" }),
      ring?.centres_cm.map(home),
    ),
    spot && adjustable(spot, [width, height]),
  );
}

export function spotStep() {
  const { proposal, wantsSpot, choices } = draft;
  const spot = proposal && choices.spot_cm;
  const ways = [
    [true, "In a card spot", "Lay each card on top of the last. Cards elsewhere on the board do not count."],
    [false, "Anywhere on the board", "Only one card may lie face up at a time."],
  ];
  const choose = (wanted) => {
    draft.wantsSpot = wanted;
    put(wanted ? (spot ?? proposal?.spot_cm ?? null) : null);
  };
  return h(
    "div",
    { key: "spot", mounted: propose },
    h("h1", "Where are cards played?"),
    h(
      ".beside",
      h(
        "div",
        board(spot, proposal?.ring),
        spot && h("p.soft", "Drag the spot where you like, clear of the circles, and draw a box there in any pen."),
      ),
      h(
        ".stack",
        oneOf("Where cards are played", ways, wantsSpot, choose),
        h("p.soft", "Is the board on a wall? Then hold each card near the camera for a second."),
        spot && crowdsATerritory(spot, proposal.ring) && remark("warn", "A territory goes there. Move the spot."),
      ),
    ),
  );
}
