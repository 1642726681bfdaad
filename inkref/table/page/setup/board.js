// Finding the board: its outline on the camera's picture, the scale, and the doctor's advice.

import { h } from "../dom.js";
import { button, icon, margin, remark, tickBox } from "../parts.js";
import { ask, request } from "../server.js";
import { change, slice } from "../state.js";
import { handle, inside, outlines, placed } from "./handles.js";
import { photoPicker } from "./photos.js";
import { preview } from "./preview.js";
import { chosenCamera, pause, quietly } from "./remote.js";
import { ruler, rulerMarks, rulerPanel, showRuler } from "./ruler.js";
import { describe, scaleChoices } from "./scale.js";

const CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"];
const ROUGHLY = [
  [0.15, 0.15],
  [0.85, 0.15],
  [0.85, 0.85],
  [0.15, 0.85],
];
const INCH_CM = 2.54;
const TYPING_MS = 500;
const GLANCE_MS = 100;
const AIMING_MS = 800; // between looks that find nothing, while someone aims the camera

const board = slice("board", { corners: null, dragged: null, choosingArea: false, advice: null });

export async function keepLooking(it, element, wanted) {
  while (element.isConnected) {
    await pause(GLANCE_MS);
    const camera = it.settled && it.view && Date.now() - it.editedAt > TYPING_MS && wanted() && chosenCamera(it);
    if (!camera?.pictured || camera.trouble || !it.view.finder.found.searching) continue;
    const looked = await quietly(request(`${it.base}/look`, {}));
    await it.refresh();
    const { found, scale } = it.view.finder;
    if (!looked || (found.searching && scale.way !== "thing")) await pause(AIMING_MS);
  }
}

const needsRuler = ({ scale }) => ruler.checking || (scale.way === "ruler" && scale.lengths.length === 0);

/** With a frame or a box the corners are its own, until a play area is asked for. Otherwise they are the area's. */
const dragsArea = ({ scale }) => ["thing", "markers", "ruler"].includes(scale.way) || board.choosingArea || scale.area;

/** A frame that runs out of the picture has corners that nobody can point to. */
const isClipped = () => board.corners?.flat().some((share) => share < 0 || share > 1);

function cornerHandles(it) {
  const { finder } = it.view;
  const area = dragsArea(finder);
  const { corners, looked, measured } = finder.found;
  // While the server looks again, the corners stay where they were.
  if (looked) board.corners = area ? measured && corners : (corners ?? finder.scale.corners ?? ROUGHLY);
  const shown = (board.dragged ?? board.corners)?.map(inside);
  if (!area && isClipped()) return outlines([measured?.outline ?? board.corners], "clipped");
  const move = (nth) => (to) => it.drag(board, { dragged: shown.with(nth, to) });
  const drop = (nth) => async () => {
    const { dragged } = board;
    await describe(it, area ? { area: [dragged[nth], dragged[(nth + 2) % 4]] } : { corners: dragged });
    if (board.dragged === dragged) change(board, { dragged: null, corners: dragged });
  };
  return [
    outlines([(!board.dragged && measured?.outline) || shown].filter(Boolean), !corners && "guessed"),
    shown?.map((at, nth) => handle(`${CORNERS[nth]} corner`, at, move(nth), drop(nth))),
  ];
}

export function boardPicture(it) {
  const { finder } = it.view;
  const { places, next_place: next } = finder.found;
  const overlay = [
    outlines(places, "caught"),
    outlines(
      finder.scale.lengths.map(({ ends }) => ends),
      "caught",
    ),
    next && h("span.next-place", { style: placed(next) }, "Hold it here"),
    h("div", { key: needsRuler(finder) }, needsRuler(finder) ? rulerMarks(chosenCamera(it)?.photo) : cornerHandles(it)),
  ];
  return h(".pinned", preview(it, chosenCamera(it), overlay), h(".soft.small.hint", hint(finder)));
}

function hint(finder) {
  if (needsRuler(finder)) return "Drag the two rings onto your dots.";
  if (dragsArea(finder)) return finder.found.measured && "Drag the corners to choose the play area.";
  return !isClipped() && "If the outline is off, drag its corners. They snap to the edges.";
}

function beforeAnyScale({ found, scale }) {
  const next = { frame: "Now type its size.", side: "Now type that side’s length." }[scale.way];
  if (found.advice) return h("h4.next-step", found.advice);
  if (found.corners) return next && remark("good", `${found.whole ? "The board" : "Most of the board"} is found. ${next}`);
  if (scale.way === "ruler")
    return remark("warn", "No frame is in view. Draw a large box with square corners, measure it, and choose it under Something else.");
  return next && remark("warn", "No frame is in view. Aim the camera, or use a card or a sheet of paper.");
}

function verdict(it) {
  const { found, scale_faults: faults } = it.view.finder;
  const camera = chosenCamera(it);
  if (!camera?.pictured || camera.trouble || Object.keys(faults).length) return null;
  if (!found.looked) return h("p.soft", "Looking…");
  if (found.problem) return [found.advice && h("h4.next-step", found.advice), remark("warn", found.problem)];
  const { measured } = found;
  if (!measured) return beforeAnyScale(it.view.finder);
  const sides = (unitCm) => measured.board_cm.map((side) => Number((side / unitCm).toFixed(1))).join(" × ");
  const done = `The ${measured.framed ? "board is found:" : "play area is"} ${sides(1)} cm.`;
  const source = [`That is ${sides(INCH_CM)} in`, measured.source].filter(Boolean).join(", ");
  return [
    found.searching ? h("h4.next-step", found.advice) : remark("good", done),
    h("p.soft", !found.searching && `${source}. `, `A shot of 30 cm is good to ${margin(measured.margin_cm)} cm.`),
    !found.searching && measured.warnings.map((text) => remark("warn", text)),
  ];
}

export const adviceLine = ({ verdict: how, says, advice }) =>
  remark(how === "good" ? "good" : "warn", [says, " ", advice && h("span.soft", advice)]);

/** What needs mending is spelled out, and what is fine is folded away. */
function doctorsAdvice(it) {
  const { measured, searching } = it.view.finder.found;
  if (!measured || searching) return null;
  const key = JSON.stringify(measured);
  const fetchAdvice = async () => change(board, { advice: { key, lines: await quietly(ask(`${it.base}/advice`)) } });
  const lines = (board.advice?.key === key && board.advice.lines) || [];
  const needsCare = ({ verdict: how }) => how === "poor" || how === "fair";
  const fine = lines.filter((each) => !needsCare(each));
  const unknown = fine.filter((each) => each.verdict === "unknown").length;
  const summary = `Checks: ${fine.length - unknown} good${unknown ? `, ${unknown} waiting for ink` : ""}`;
  return h(
    ".advice-list",
    { key, mounted: fetchAdvice },
    lines.filter(needsCare).map(adviceLine),
    fine.length > 0 && h("details", h("summary", summary), fine.map(adviceLine)),
  );
}

const isPointed = ({ corners, area, lengths }) => Boolean(corners || area || lengths.length);

export const anotherPhoto = (it) => chosenCamera(it)?.kind === "photos" && photoPicker([icon("camera"), "Another photo"], {}, it);

/** `outlined` says whether `boardPicture` is in view, and `more` are buttons for the last row. */
export function boardControls(it, outlined, more) {
  const { finder } = it.view;
  const { measured } = finder.found;
  const startOver = () => {
    change(board, { choosingArea: false });
    it.send("/start-over");
  };
  const chooseArea = () => change(board, { choosingArea: true });
  const reset = () => {
    showRuler(false);
    change(board, { choosingArea: false, dragged: null });
  };
  return h(
    ".stack",
    { mounted: reset },
    !ruler.checking && scaleChoices(it),
    h(".advice-list.found", { role: "status" }, verdict(it)),
    needsRuler(finder) && rulerPanel(it),
    h(
      ".row.lesser",
      (!chosenCamera(it)?.photo || isPointed(finder.scale)) && button("Look again", startOver),
      measured && !ruler.checking && button([icon("ruler"), "Check against a ruler"], () => showRuler(true)),
      outlined && measured && !dragsArea(finder) && button("Use part of the board", chooseArea),
      more,
    ),
    tickBox("The picture is mirrored", finder.scale.mirror, (mirror) => describe(it, { mirror })),
  );
}

export const boardPanel = (it) =>
  h(".beside", boardPicture(it), h(".stack", boardControls(it, true, anotherPhoto(it)), doctorsAdvice(it)));
