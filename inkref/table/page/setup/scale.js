// "What do you have to hand?": the ways to a scale, and what each asks for.

import { h } from "../dom.js";
import { button, field, icon, oneOf, select } from "../parts.js";
import { download } from "../server.js";
import { attempt } from "../state.js";
import { faultNote } from "./draft.js";
import { chosenCamera } from "./remote.js";

export const PAPER = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";

const PAPERS = [
  ["a4", "A4"],
  ["letter", "Letter"],
];
const SIDES = [
  ["width", "The width"],
  ["height", "The height"],
];
const UNPOINTED = { corners: null, area: null };
const thing = (name) => ({ way: "thing", thing: name });
// Each has its words, and the part of the scale that choosing it sets.
const USUAL = {
  frame: ["The board’s size", { way: "frame" }],
  "playing-card": ["A playing card", thing("playing-card")],
  paper: ["A sheet of paper", thing(PAPER)],
  "bank-card": ["A bank card", thing("bank-card")],
  "sticky-note": ["A sticky note", thing("sticky-note")],
  ruler: ["A ruler or tape", { way: "ruler" }],
};
const RARER = {
  side: ["One side’s length", { way: "side" }],
  box: ["A drawn or taped box", { way: "box" }],
  rectangle: ["Another rectangle", thing("")],
  markers: ["A printer", { way: "markers" }],
};

export function describe(it, changes) {
  Object.assign(it.view.finder.scale, changes);
  Object.assign(it.view.finder.found, { looked: false, measured: null }); // that was for the old scale
  return it.send("/scale", changes);
}

function wayOf({ way, thing: name }) {
  if (way !== "thing") return way;
  if (PAPERS.some(([paper]) => paper === name)) return "paper";
  return USUAL[name]?.[1].thing === name ? name : "rectangle";
}

function typed(it, name, label, example, note, alsoSets = {}) {
  const { scale, scale_faults: faults } = it.view.finder;
  const input = h("input.large", {
    value: scale[name],
    placeholder: example,
    maxlength: 60,
    autocomplete: "off",
    "aria-invalid": name in faults,
    oninput: (event) => describe(it, { [name]: event.target.value, ...alsoSets }),
  });
  return h(".rule", { key: name }, field(label, input, note), faultNote(faults[name]));
}

const INCHES = "Width first. Inches and feet work too: 48x36in, 4x3ft.";

export const sizeField = (it, label, alsoSets) => typed(it, "size", label, "120 x 90 cm", INCHES, alsoSets);

function commonSizes(it) {
  const { found, scale } = it.view.finder;
  const offer = (size) => button(size, () => describe(it, { size, size_is: null }));
  return h(".row.lesser", !scale.size.trim() && found.sizes.length > 0 && [h("small", "It may be"), found.sizes.map(offer)]);
}

/** Asked only where the picture cannot tell, and then shown so that the answer can be changed. */
function innerOrOuter(it) {
  const { found, scale } = it.view.finder;
  const length = { frame: scale.size, thing: scale.size, side: scale.side_length }[scale.way];
  if (!length || !(found.measured?.may_be_outer || scale.size_is)) return null;
  const answers = [
    ["inner", "Inside the frame", "I measured the white part"],
    ["outer", "With the frame", "As on the box"],
  ];
  return [
    h(scale.size_is ? "b" : "h4.next-step", "Which size is that?"),
    oneOf("Which size is that?", answers, scale.size_is, (answer) => describe(it, { size_is: answer })),
  ];
}

function howToHold(it, what) {
  if (!chosenCamera(it)?.photo) return h("p.soft", `Hold ${what} by its edge until it is outlined. Keep the camera still.`);
  return h("p.soft", `The photo must show ${what} flat on the board. Several, far apart, are better.`);
}

/** The two are fitted together, and the thing corrects a size that is wrong. */
const alsoTheSize = (it) =>
  h(
    "details",
    { mounted: (element) => (element.open = Boolean(it.view.finder.scale.size)) },
    h("summary", "I also know the board’s size"),
    sizeField(it, "The board’s size"),
  );

function asks(it, way) {
  const { scale } = it.view.finder;
  const choice = (label, name, options) =>
    field(label, select(options, scale[name], { onchange: (event) => describe(it, { [name]: event.target.value }) }));
  const print = () => attempt(() => download(`setup/markers.pdf?paper=${PAPER}`, "markers.pdf"));
  switch (way) {
    case "frame":
      return [sizeField(it, "The board’s size"), commonSizes(it)];
    case "side":
      return [choice("I know", "side", SIDES), typed(it, "side_length", "Its length", "120 cm")];
    case "box":
      return [h("p.soft", "Its corners must be square, and all in view."), sizeField(it, "The box’s size")];
    case "ruler":
      return null; // the ruler's own panel asks
    case "markers":
      return [
        h("p.soft", "Print the markers, cut them out, and stick them flat round the playing area."),
        it.base === "setup" && h(".row", button([icon("print"), "Print markers"], print)),
        typed(it, "marker_bar", "The printed bar’s length", "15 cm", "Printers shrink pages, so measure it if you can."),
      ];
    case "paper":
      return [howToHold(it, "the sheet"), choice("Its size", "thing", PAPERS)];
    case "rectangle":
      return [howToHold(it, "it"), typed(it, "thing", "Its size", "21 x 14.8 cm", "A book, or a postcard.")];
    default:
      return howToHold(it, way === "sticky-note" ? "the note" : "the card");
  }
}

export function scaleChoices(it) {
  const { scale } = it.view.finder;
  const now = wayOf(scale);
  // What was pointed at for one way would mean something else to another.
  const take = (chosen) => describe(it, { ...chosen, lengths: [], ...(chosen.way !== scale.way && UNPOINTED) });
  const ways = (label, all) =>
    oneOf(
      label,
      Object.entries(all).map(([way, [words]]) => [way, words]),
      now,
      (way) => way !== now && take(all[way][1]),
    );
  return h(
    ".stack.to-hand",
    h("h4", "What do you have to hand?"),
    ways("To hand", USUAL),
    h(
      "details",
      { mounted: (element) => (element.open = now in RARER) },
      h("summary", "Something else"),
      ways("Something else", RARER),
    ),
    h(".stack", { key: now }, asks(it, now), scale.way === "thing" && alsoTheSize(it)),
    h(".stack", innerOrOuter(it)),
  );
}
