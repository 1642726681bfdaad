// Finding the board: its corners, its size, the doctor's advice and a check against a ruler.

import { h } from "../dom.js";
import { pictureAt } from "../draw/picture.js";
import { newPointer, pointerMarks, pointing } from "../draw/pointing.js";
import { photoPicker } from "../game/phones.js";
import { button, cm, field, form, icon, margin, remark, submit, tickBox } from "../parts.js";
import { ask, download } from "../server.js";
import { attempt, change, notify, openDialog, redraw } from "../state.js";
import { chosenCamera, draft } from "./draft.js";
import { handle, outlines } from "./handles.js";
import { preview } from "./preview.js";

const CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"];
const ROUGHLY = [
  [0.15, 0.15],
  [0.85, 0.15],
  [0.85, 0.85],
  [0.15, 0.85],
];
const TYPING_MS = 600;
const AIMING_MS = 2000;

export const PAPER = /-(US|CA|MX)$/.test(navigator.language) ? "letter" : "a4";

let [searches, timer, latest] = [0, null, Promise.resolve()];

/** One search at a time, so that the server is left with the board that the page shows. */
function findBoard({ quietly } = {}) {
  clearTimeout(timer);
  const nth = ++searches;
  change(draft, { busy: !quietly, advice: null });
  latest = latest.then(async () => {
    if (nth !== searches) return;
    const { size, mirror } = draft.choices;
    const found = await ask("setup/board", { size, mirror, corners: draft.corners }).catch((error) => ({
      corners: draft.found?.corners,
      problem: error.message,
    }));
    if (nth !== searches) return;
    change(draft, { found, busy: false });
    if (found.board_cm) getAdvice(() => nth === searches);
    else if (found.corners === null && !chosenCamera()?.photos) timer = setTimeout(keepLooking, AIMING_MS);
  });
  return latest;
}

/** While someone aims the camera. */
const keepLooking = () => !draft.corners && document.querySelector(".handle") && findBoard({ quietly: true });

async function getAdvice(stillWanted) {
  const advice = await ask("setup/advice").catch((error) => [{ verdict: "poor", says: error.message }]);
  if (stillWanted()) change(draft, { advice });
}

/** What needs mending is spelled out, and what is fine is folded away. */
function adviceList() {
  const needsCare = ({ verdict }) => verdict === "poor" || verdict === "fair";
  const line = (each) =>
    remark(each.verdict === "good" ? "good" : "warn", [each.says, " ", each.advice && h("span.soft", each.advice)]);
  const fine = draft.advice?.filter((each) => !needsCare(each)) ?? [];
  const unknown = fine.filter((each) => each.verdict === "unknown").length;
  const summary = `Checks: ${fine.length - unknown} good${unknown ? `, ${unknown} waiting for ink` : ""}`;
  return h(
    ".advice-list",
    draft.advice?.filter(needsCare).map(line),
    fine.length > 0 && h("details", h("summary", summary), fine.map(line)),
  );
}

function findSoon() {
  clearTimeout(timer);
  timer = setTimeout(findBoard, TYPING_MS);
  searches += 1;
  change(draft, { busy: true, advice: null });
}

function corners() {
  const shown = (draft.busy && draft.corners) || draft.found?.corners || draft.corners || ROUGHLY;
  const move = (nth) => (to) =>
    change(draft, { corners: shown.map((at, each) => (each === nth ? to : at)), busy: true });
  return (
    draft.found && [
      outlines([shown]),
      shown.map((at, nth) => handle(`${CORNERS[nth]} corner`, at, move(nth), findSoon)),
    ]
  );
}

function verdict() {
  const { found, busy, choices } = draft;
  if (busy || !found) return h("p.soft", "Looking for the board…");
  if (found.problem) return remark("warn", found.problem);
  if (!found.board_cm) return remark(choices.size ? "warn" : "good", "The board is found. Now type its size.");
  const sides = found.board_cm.map((side) => Number(side.toFixed(1))).join(" × ");
  return [remark("good", `The board is found: ${sides} cm.`), found.warnings.map((text) => remark("warn", text))];
}

function openRulerCheck() {
  const [width, height] = draft.found.board_cm;
  const [pointer, job, path] = [
    newPointer(),
    { path: "setup", size: [width, height] },
    `setup/board.jpg?at=${Date.now()}`,
  ];
  let result = null;
  const check = (data) => {
    if (!pointer.tape?.length) return notify("Drag from one mark to the other first.");
    const { from_cm, to_cm, pointer_cm } = pointer.tape;
    return attempt(
      async () => (result = await ask("setup/tape", { from_cm, to_cm, pointer_cm, ruler: data.get("ruler") })),
    );
  };
  const told = ({ cm: seen, margin_cm: doubt, ruler_cm: ruler, agrees }) => {
    const both = `The camera says ${seen.toFixed(1)} ${margin(doubt)} cm and the ruler ${cm(ruler)}.`;
    return agrees
      ? remark("good", `${both} They agree.`)
      : remark("warn", `${both} Check the corners, and measure the board inside its frame.`);
  };
  openDialog("Check against a ruler", () => [
    h("p", "Make two dots on the board, 30 cm or more apart, and step back. Drag from one to the other here."),
    h(
      "svg.ruler-check",
      { viewBox: `0 0 ${width} ${height}`, "aria-label": "The board", ...pointing(pointer, job) },
      h("image", { href: pictureAt(job.picture ?? path), width, height }),
      pointerMarks(pointer, job, width / 45),
    ),
    form(
      check,
      h(
        ".row",
        field("What your ruler says", h("input", { name: "ruler", required: true, placeholder: "30 cm" })),
        submit("Check"),
        button("New picture", () => ((job.picture = `setup/board.jpg?at=${Date.now()}`), redraw())),
      ),
    ),
    h("div", { role: "status" }, result && told(result)),
  ]);
}

function sizeField(after) {
  const oninput = (event) => {
    draft.choices.size = event.target.value;
    after();
  };
  const input = h("input.large", {
    value: draft.choices.size,
    placeholder: "120 x 90 cm",
    maxlength: 60,
    autocomplete: "off",
    oninput,
  });
  return field("Size inside the frame", input, "Width first. Inches and feet work too: 48x36in, 4x3ft.");
}

export function boardStep() {
  const camera = chosenCamera();
  if (!camera) return h("div", { key: "size" }, h("h1", "How big is the board?"), sizeField(redraw));
  const afresh = () => ((draft.corners = null), findBoard());
  const markers = () => attempt(() => download(`setup/markers.pdf?paper=${PAPER}`, "markers.pdf"));
  return h(
    "div",
    { key: "board", mounted: () => findBoard() },
    h("h1", "Find the board"),
    h(
      ".beside",
      h(
        "div",
        preview(camera, corners(), afresh),
        h("p.soft", "If the outline is off, drag its corners near the board’s. They snap to its edges."),
      ),
      h(
        ".stack",
        sizeField(findSoon),
        h(".advice-list", { role: "status" }, verdict()),
        adviceList(),
        tickBox("The picture is mirrored", draft.choices.mirror, (on) => ((draft.choices.mirror = on), findBoard())),
        h(
          ".row",
          button("Look again", afresh),
          camera.photos && photoPicker("Another photo"),
          button([icon("ruler"), "Check against a ruler"], openRulerCheck, {
            disabled: draft.busy || !draft.found?.board_cm,
          }),
          button([icon("print"), "Print markers"], markers, { title: "For a board whose frame is out of view" }),
        ),
      ),
    ),
  );
}
