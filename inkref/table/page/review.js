// A stored game, step by step: the demo's samples and past games alike.

import { h } from "./dom.js";
import { gameScreen } from "./game/screen.js";
import { speak, voiceButton } from "./game/voice.js";
import { brand, button, iconButton, primary, remark } from "./parts.js";
import { gameOf } from "./registry.js";
import { ask } from "./server.js";
import { attempt, change, go, slice } from "./state.js";

const LEAST_STEP_MS = 900;
const READING_MS = 22; // a letter

const reel = slice("reel", { name: null, view: null, failed: false, wanted: 0, playing: false, samples: null, sample: 0 });
let timer;

const picturePath = (name, view) => (view.picture === null ? null : `past/${name}/${view.picture}/board.jpg`);

async function show(step) {
  const { name } = reel;
  clearTimeout(timer);
  reel.wanted = step;
  const shown = await attempt(async () => {
    const view = await ask(`past/${name}/${step}`);
    if (view.picture !== null && reel.playing) await gameOf(view.game).fetchPicture(picturePath(name, view));
    if (reel.name !== name || reel.wanted !== step) return;
    if (reel.playing && step !== reel.view?.step) speak(view.entries.slice(-1).map((it) => it.headline), view);
    reel.view = view;
    reel.playing &&= step < view.last_step;
    const letters = view.entries.at(-1)?.headline.length ?? 0;
    if (reel.playing) timer = setTimeout(advance, LEAST_STEP_MS + READING_MS * letters);
  });
  if (shown || reel.name !== name) return;
  reel.failed = !reel.view;
  pause();
}

/** A sample plays no faster than the referee reads its frames. */
function advance() {
  if (!document.querySelector(".transport")) return pause();
  const { step, reread_to: read } = reel.view;
  show(read !== null && read <= step + 1 ? step : step + 1);
}

function pause() {
  clearTimeout(timer);
  change(reel, { playing: false, wanted: reel.view?.step ?? 0 }); // which also drops a step that is on its way
}

function play() {
  const { step, last_step: last } = reel.view;
  reel.playing = true;
  show(step < last ? step + 1 : 0);
}

function scrub(step) {
  pause();
  show(step);
}

function transport({ step, last_step: last }) {
  const stepper = (name, label, by, key) =>
    iconButton(name, label, () => scrub(Math.min(Math.max(reel.wanted + by, 0), last)), {
      "aria-keyshortcuts": key,
      "data-repeats": "yes",
    });
  return h(
    ".transport",
    iconButton(reel.playing ? "pause" : "play", reel.playing ? "Pause" : "Play", reel.playing ? pause : play, {
      class: "primary",
      "aria-keyshortcuts": "Space",
    }),
    stepper("back", "Step back", -1, "ArrowLeft"),
    stepper("next", "Step forward", 1, "ArrowRight"),
    h("input", {
      type: "range",
      "aria-label": "Step",
      min: 0,
      max: last,
      value: reel.wanted,
      oninput: (event) => scrub(+event.target.value),
    }),
    h("span.soft", `${step} / ${last}`),
  );
}

function provenance(view) {
  if (view.differs) return remark("warn", `Reading this frame again, the referee now says: ${view.differs}`);
  const reread = view.reread_to > view.step && view.entries.at(-1)?.frame;
  return h("p.provenance", view.note, reread && " The referee has just read this frame again, and made the same call.");
}

/** `name` is as it stands in an address. */
export function reviewScreen(name, tools = button("Past games", () => go("past")), autoplay = false) {
  const open = () => {
    change(reel, { name, view: null, failed: false, playing: autoplay });
    show(0);
  };
  const view = reel.name === name && reel.view;
  const game = view && {
    view,
    table: view.table,
    path: `past/${name}/${view.step}`,
    picture: picturePath(name, view),
    seat: null,
    hands: [],
    touched: pause,
  };
  const extras = view && { tools: [voiceButton(), tools], below: transport(view), aside: provenance(view) };
  return h(
    ".whole",
    { key: `review ${name}`, mounted: open },
    game ? gameScreen(game, extras) : opening(),
  );
}

const opening = () =>
  h(
    "main.waiting",
    brand("#home"),
    h("p", reel.failed ? "That game cannot be opened. It may have been moved or deleted." : "Opening the game…"),
    reel.failed && primary("Past games", () => go("past")),
  );

export function demoScreen() {
  const find = () => attempt(async () => (reel.samples = (await ask("past")).filter((game) => game.sample)));
  const { samples } = reel;
  if (!samples?.length) {
    const text = samples ? "This copy of inkref has no sample games. Install it again." : "Opening the samples…";
    return h("main.waiting", { key: "demo", mounted: find }, brand("#home"), h("p", text));
  }
  const other = (reel.sample + 1) % samples.length;
  const tools = [
    samples.length > 1 && button(`Watch ${gameOf(samples[other].game).title}`, () => change(reel, { sample: other })),
    primary("Play your own", () => go("setup")),
  ];
  return reviewScreen(encodeURIComponent(samples[reel.sample].name), tools, true);
}
