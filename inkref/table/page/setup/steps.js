// Set-up, one step at a time. It opens with what was chosen last time.

import { face } from "../creatures/cards.js";
import { areasStep, creatureRulesStep } from "../creatures/setup.js";
import { h } from "../dom.js";
import { doodle } from "../draw/cards.js";
import { brand, button, GAMES, oneOf, primary } from "../parts.js";
import { ask, request } from "../server.js";
import { attempt, change, go, notify, state } from "../state.js";
import { boardStep } from "./board.js";
import { cameraStep, choose } from "./camera.js";
import { chosenCamera, draft } from "./draft.js";
import { rulesStep } from "./rules.js";
import { spotStep } from "./spot.js";

const turnTo = (step) => (notify(), change(draft, { step, busy: false }), scrollTo(0, 0));

function gameStep() {
  const picture = (...names) => h(".parade", names.map(doodle));
  const games = [
    [
      "draw",
      GAMES.draw,
      "Draw armies on a whiteboard and erase each other’s. 2 to 6 players, with markers.",
      picture("cannon", "castle", "dragon"),
    ],
    [
      "creatures",
      GAMES.creatures,
      "Build a creature from three hidden cards, then fight. 2 to 8 players, with any deck of cards.",
      h(".parade", ["KS", "8H", "JD"].map(face)),
    ],
  ];
  const pick = (game) => {
    change(draft.choices, { game, players: Math.min(draft.choices.players, game === "draw" ? 6 : 8) });
    turnTo(1);
  };
  return h(
    ".games-to-play",
    { key: "game" },
    h("h1", "What are we playing?"),
    oneOf("Game", games, draft.choices.game, pick),
  );
}

function stepsFor(cameraOnly) {
  const camera = chosenCamera();
  const game = { name: "Game", show: gameStep };
  const choosing = {
    name: "Camera",
    show: () => cameraStep(() => next(stepsFor(cameraOnly), cameraOnly)),
    ready: Boolean(camera),
    isCamera: true,
  };
  if (draft.choices.game === "creatures") {
    const areas = camera && { name: "Areas", show: areasStep };
    if (cameraOnly) return [choosing, areas].filter(Boolean);
    const watched = !draft.choices.dealt;
    return [game, { name: "Rules", show: creatureRulesStep }, watched && choosing, watched && areas].filter(Boolean);
  }
  const board = {
    name: "Board",
    show: boardStep,
    ready: camera ? !draft.busy && Boolean(draft.found?.board_cm) : draft.choices.size.trim() !== "",
  };
  if (cameraOnly) return [choosing, camera && board].filter(Boolean);
  const spot = camera && !draft.choices.dealt && { name: "Cards", show: spotStep, ready: Boolean(draft.proposal) };
  return [game, choosing, board, { name: "Rules", show: rulesStep }, spot].filter(Boolean);
}

async function watchAgain() {
  const { game, areas, spot } = draft.choices;
  const { name, version } = state.table.game;
  if (game === "creatures" && chosenCamera())
    await request("game/tap", { name, version, tap: { kind: "set_areas", areas, spot } });
  await request("game/watch", {});
}

async function next(steps, cameraOnly) {
  if (steps[draft.step].isCamera && chosenCamera()) await choose({ id: draft.chosen }); // which switches the others off
  if (draft.step < steps.length - 1) return turnTo(draft.step + 1);
  change(draft, { busy: true });
  if (await attempt(() => (cameraOnly ? watchAgain() : request("setup/start", draft.choices)))) go("");
  return change(draft, { busy: false });
}

export function setupScreen(cameraOnly) {
  const open = () =>
    attempt(async () => {
      change(draft, { choices: null, step: 0, found: null, corners: null, advice: null, busy: false });
      const { choices, presets, deck } = await ask("setup");
      const { game, table } = state.table.game ?? {};
      if (cameraOnly && game === "draw") Object.assign(choices, { game, size: table.board_cm.join(" x ") });
      if (cameraOnly && game === "creatures") {
        const { areas, spot, seats, options } = table;
        Object.assign(choices, {
          game,
          areas,
          spot,
          players: seats.length,
          names: seats.map((seat) => seat.name),
          creature_rules: { layout: options.layout },
        });
      }
      if (choices.hands === "phones" && !state.table.shared) choices.hands = "pass";
      const declined = choices.game === "draw" && !choices.dealt && !choices.spot_cm;
      change(draft, { choices, presets, deck, wantsSpot: !declined });
    });
  return h(
    ".sheet",
    { key: `setup ${cameraOnly}`, mounted: open },
    draft.choices && page(stepsFor(cameraOnly), cameraOnly),
  );
}

function page(steps, cameraOnly) {
  draft.step = Math.min(draft.step, steps.length - 1);
  const { show, ready = true } = steps[draft.step];
  const crumb = ({ name }, place) =>
    h(
      "li",
      { "aria-current": place === draft.step && "step" },
      button([h("i", place + 1), h("span", name)], () => turnTo(place), {
        class: "bare",
        disabled: place > draft.step,
      }),
    );
  const onward = draft.step < steps.length - 1 ? "Next" : cameraOnly ? "Back to the game" : "Start the game";
  return [
    h("header.bar", brand("#home"), h("ol.steps", steps.map(crumb))),
    h("main", show()),
    h(
      "footer",
      button("Back", () => (draft.step ? turnTo(draft.step - 1) : go(cameraOnly ? "" : "home"))),
      primary(onward, () => next(steps, cameraOnly), { disabled: !ready || draft.busy }),
    ),
  ];
}
