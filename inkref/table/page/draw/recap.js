// Draw!'s recap: the board's time-lapse, the closest call, and one picture of everyone's drawings.

import { h } from "../dom.js";
import { cardDoodle } from "../doodles.js";
import { button, icon, iconButton } from "../parts.js";
import { saveAs } from "../server.js";
import { change, slice } from "../state.js";
import { replay } from "./replay.js";
import { boxOf, grown, shapeOf, viewBox } from "./shapes.js";

const LAPSE_MS = 10000; // however long the game was
const LONGEST_SCENE_MS = 700;
const REST_MS = 4000; // on the last scene, before a display begins again
const MARGIN_CM = 3;
const CELL = 100; // the picture is laid out in squares of this side, with a line for a name under each
const NAME_LINE = 22;
const [WIDE, TALL] = [4, 1]; // its columns for each row, on a screen of that shape
const SAVED_PX = 2400;
const PAPER = "#fbfaf5";

const lapse = slice("lapse", { scene: 0, timer: null });

function play(element, count, again) {
  const turnTo = (scene) => {
    if (!element.isConnected) return;
    change(lapse, { scene });
    if (scene < count - 1) lapse.timer = setTimeout(turnTo, Math.min(LAPSE_MS / count, LONGEST_SCENE_MS), scene + 1);
    else if (again) lapse.timer = setTimeout(turnTo, REST_MS, 0);
  };
  clearTimeout(lapse.timer);
  lapse.timer = setTimeout(turnTo, 0, 0);
}

/** Styled by attributes alone, so that it looks the same in a saved picture. */
function inked(game, drawing) {
  const { ink, box, centre, isPlain } = shapeOf(drawing.outline);
  const across = Math.min(box[2] - box[0], box[3] - box[1]);
  const { colour } = game.players[drawing.owner];
  const pen = { stroke: colour, color: colour, "stroke-linejoin": "round", "stroke-linecap": "round" };
  if (!isPlain) return h("path", { ...pen, d: ink, fill: colour, "fill-rule": "evenodd", "stroke-width": across / 100 });
  const side = 0.72 * across;
  const place = { x: centre[0] - side / 2, y: centre[1] - side / 2, width: side, height: side };
  return h(
    "g",
    { ...pen, fill: "none" },
    h("path", { d: ink, "stroke-width": across / 50 }),
    drawing.card &&
      h("svg", { ...place, "stroke-width": 4, "font-size": 64, "text-anchor": "middle" }, cardDoodle(game.table, drawing.card)),
  );
}

function timeLapse(game, { drawings, scenes }) {
  const soFar = scenes.slice(0, lapse.scene + 1);
  const { round, standing } = soFar.at(-1);
  // What was erased leaves a ghost, in the shape that it last had.
  const latest = new Map(soFar.flatMap((scene) => scene.standing).map((place) => [drawings[place].id, place]));
  const fate = (each, place) => !standing.includes(place) && (latest.get(each.id) === place ? "erased" : "gone");
  const view = grown(boxOf(drawings.flatMap((each) => shapeOf(each.outline).corners)), MARGIN_CM);
  const start = (element) => play(element.closest("figure"), scenes.length, game.display);
  const mounted = (element) =>
    matchMedia("(prefers-reduced-motion)").matches ? change(lapse, { scene: scenes.length - 1 }) : start(element);
  return h(
    "figure.lapse",
    { mounted },
    h(
      "figcaption",
      h("h3", `Time-lapse · round ${round}`),
      iconButton("play", "Play the time-lapse", (event) => start(event.target)),
    ),
    h(
      "svg.paper",
      { viewBox: viewBox(view), role: "img", "aria-label": "The board, move by move" },
      drawings.map((each, place) => h("g", { class: fate(each, place) }, inked(game, each))),
    ),
  );
}

function portrait(game, drawing, x, y) {
  const { centre, box } = shapeOf(drawing.outline);
  const scale = (0.8 * CELL) / Math.max(box[2] - box[0], box[3] - box[1]);
  const player = game.players[drawing.owner];
  const name = drawing.territory ? player.name : drawing.name;
  const lettering = { "font-size": Math.min(14, (1.7 * CELL) / name.length), "font-weight": drawing.territory ? 800 : 500 };
  const transform = `translate(${x + CELL / 2} ${y + CELL / 2}) scale(${scale}) translate(${-centre[0]} ${-centre[1]})`;
  return [
    h("g.portrait", { transform }, inked(game, drawing)),
    !game.display && h("text", { x: x + CELL / 2, y: y + CELL + 8, fill: player.colour, ...lettering }, name),
  ];
}

/** Each player's territory and then their objects, the erased ones too, on rows of their own. */
function picture(game, { drawings }) {
  const finished = [...new Map(drawings.map((each) => [each.id, each])).values()];
  const armies = game.players.map(({ seat }) => finished.filter((each) => each.owner === seat));
  const longest = Math.max(...armies.map((army) => army.length));
  const shape = innerWidth > innerHeight ? WIDE : TALL;
  const columns = Math.max(Math.min(Math.ceil(Math.sqrt(shape * finished.length)), longest), 3);
  const rows = armies.flatMap((army) =>
    Array.from({ length: Math.ceil(army.length / columns) }, (_, row) => army.slice(row * columns, (row + 1) * columns)),
  );
  const [width, height] = [columns * CELL, rows.length * (CELL + NAME_LINE)];
  return h(
    "svg.paper",
    {
      viewBox: `-10 -10 ${width + 20} ${height + 20}`,
      role: "img",
      "aria-label": "Everyone’s drawings",
      "font-family": "system-ui, sans-serif",
      "text-anchor": "middle",
    },
    rows.map((row, down) => row.map((each, along) => portrait(game, each, along * CELL, down * (CELL + NAME_LINE)))),
  );
}

async function keep(svg, name) {
  const { width, height } = svg.viewBox.baseVal;
  const scale = SAVED_PX / Math.max(width, height);
  const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
  const sized = svg.cloneNode(true);
  for (const [side, px] of Object.entries(size)) sized.setAttribute(side, px);
  const source = new Blob([new XMLSerializer().serializeToString(sized)], { type: "image/svg+xml" });
  const image = Object.assign(new Image(), { src: URL.createObjectURL(source) });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), size);
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: PAPER });
  context.fillRect(0, 0, size.width, size.height);
  context.drawImage(image, 0, 0);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => saveAs(png, `${name.replace(":", "-")}.png`));
}

export function recap(game, told) {
  const save = (event) => keep(event.target.closest("figure").querySelector("svg.paper"), game.view.name);
  const closest = game.table.closest_call;
  const whose = closest && `The closest call · ${game.players[closest.attacker.owner].name}`;
  return [
    timeLapse(game, told),
    closest && h("figure.closest-call", h("figcaption", h("h3", whose)), replay(game, closest)),
    h(
      "figure.keepsake",
      h("figcaption", h("h3", "Everyone’s drawings"), button([icon("save"), "Save"], save, { "aria-label": "Save the picture" })),
      picture(game, told),
    ),
  ];
}
