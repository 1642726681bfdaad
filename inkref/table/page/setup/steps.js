// Set-up, one step at a time. The step is in the address, and all else is in the server's draft.
//
// A game's entry in the registry may have a `setup`: {about, picture(), steps({camera, board})}.
// A step is {id, name, show(), fields}: `fields` are those whose faults it can mend.

import { h } from "../dom.js";
import { mindingTheGame } from "../game/playing.js";
import { brand, button, form, oneOf, primary, remark } from "../parts.js";
import { allGames, gameOf } from "../registry.js";
import { request } from "../server.js";
import { attempt, change, go, slice } from "../state.js";
import { boardPanel, keepLooking } from "./board.js";
import { cameraChoices } from "./camera.js";
import { draft, playerCount } from "./draft.js";
import { hasCamera } from "./remote.js";
import { describe, sizeField } from "./scale.js";

const USUAL_SIZES = ["60 x 45 cm", "90 x 60 cm", "120 x 90 cm", "180 x 120 cm"];

const sheet = slice("setup", { open: false, starting: false });

const PLAIN = {
  picture: () => null,
  steps: () => [
    { id: "rules", name: "Players", fields: ["players"], show: () => [h("h1", "Players"), playerCount(8)] },
  ],
};
const setupOf = (game) => gameOf(game).setup ?? PLAIN;

function turnTo(step) {
  go(`${draft.view.amending ? "camera" : "setup"}/${step.id}`);
  scrollTo(0, 0);
}

function gameStep() {
  const games = allGames().map(({ name, title }) => [name, title, setupOf(name).about, setupOf(name).picture()]);
  const pick = async (game) => (await draft.send("", { game })) && onward();
  return h(".games-to-play.stack", h("h1", "What are we playing?"), oneOf("Game", games, draft.view.game, pick));
}

function cameraStep() {
  return [h("h1", "Choose a camera"), h("p.lead", draft.view.aim), cameraChoices(draft, onward)];
}

function boardStep() {
  if (hasCamera(draft)) return [h("h1", "Find the board"), boardPanel(draft)];
  const asTyped = { way: "frame" };
  const offer = (size) => button(size, () => describe(draft, { size, ...asTyped }));
  return [
    h("h1", "How big is the board?"),
    h("p.lead", "With no camera, the screen shows a plan of the board, and you tap where things are drawn."),
    form(onward, sizeField(draft, "The board’s size", asTyped)),
    h(".row", USUAL_SIZES.map(offer)),
  ];
}

function steps() {
  const { game, amending, takes_camera: takesCamera, has_board: hasBoard } = draft.view;
  const camera = takesCamera && { id: "camera", name: "Camera", show: cameraStep, fields: ["camera"] };
  const sized = hasBoard && (hasCamera(draft) || !amending);
  const board = sized && { id: "board", name: "Board", show: boardStep, fields: ["board"] };
  const first = !amending && { id: "game", name: "Game", show: gameStep, fields: [] };
  return [first, ...setupOf(game).steps({ camera, board })].filter(Boolean);
}

function whereWeAre() {
  const all = steps();
  const place = all.findIndex(({ id }) => id === location.hash.split("/")[1]);
  return [all, Math.max(place, 0)];
}

/** What stands in the way at that step, if anything does. */
function faultAt({ id, fields }) {
  const { faults, finder } = draft.view;
  if (id === "camera" && !hasCamera(draft) && !finder.declined) return "Choose a camera, or No camera.";
  if (id === "board" && hasCamera(draft) && !finder.found.measured) return faults.board ?? "Find the board first.";
  return Object.entries(faults).find(([name]) => fields.includes(name.split(".")[0]))?.[1];
}

async function start() {
  change(sheet, { starting: true });
  if (await attempt(() => request("setup/start", {}))) go("");
  change(sheet, { starting: false });
}

async function onward() {
  await draft.idle();
  const [all, place] = whereWeAre();
  if (faultAt(all[place])) return;
  if (place < all.length - 1) turnTo(all[place + 1]);
  else if (draft.view.amending) start();
  else mindingTheGame("Start the new game", start);
}

async function open(element, amend) {
  change(sheet, { open: false });
  change(sheet, { open: await draft.send("/open", { amend }) });
  draft.keepFresh(element);
  // After a restart the board must be checked against a new picture, at whichever step the page is.
  keepLooking(draft, element, () => {
    const [all, place] = whereWeAre();
    const board = all.findIndex(({ id }) => id === "board");
    return board === place || (board >= 0 && board < place && !draft.view.finder.found.measured);
  });
}

export function setupScreen(amend) {
  const ready = sheet.open && draft.view?.amending === amend;
  return h(".sheet.setup", { key: `setup ${amend}`, mounted: (element) => open(element, amend) }, ready && page(amend));
}

function page(amend) {
  const [all, place] = whereWeAre();
  if (all.length === 0) return h("main", h("p", "This game is played without a camera."), button("Back", () => go("")));
  const blocked = all.findIndex(faultAt);
  const earlier = blocked >= 0 && blocked < place && all[blocked];
  const crumb = (step, nth) =>
    h(
      "li",
      { "aria-current": nth === place && "step" },
      button([h("i", nth + 1), h("span", step.name)], () => turnTo(step), {
        class: "bare",
        "aria-label": `Step ${nth + 1}: ${step.name}`,
        disabled: nth > place && blocked >= 0 && blocked < nth,
      }),
    );
  const last = place === all.length - 1;
  const stuck = Boolean(faultAt(all[place])) || (last && blocked >= 0);
  return [
    h("header.bar", brand("#home"), h("ol.steps", all.map(crumb))),
    h(
      "main",
      earlier &&
        h(
          ".panel.row.spread",
          remark("warn", faultAt(earlier)),
          button(`Go to ${earlier.name}`, () => turnTo(earlier)),
        ),
      h("div", { key: `${draft.view.game} ${all[place].id}` }, all[place].show()),
    ),
    h(
      "footer",
      button("Back", () => (place ? turnTo(all[place - 1]) : go(amend ? "" : "home"))),
      primary(!last ? "Next" : amend ? "Back to the game" : "Start the game", onward, {
        disabled: stuck || sheet.starting,
      }),
    ),
  ];
}
