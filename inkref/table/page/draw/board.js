// The straightened board, with every drawing outlined and labelled.

import { h } from "../dom.js";
import { cardDoodle } from "../doodles.js";
import { tinted } from "../game/seats.js";
import { cm, iconButton } from "../parts.js";
import { change, slice } from "../state.js";
import { pictureAt } from "./picture.js";
import { pointerMarks, pointing, span } from "./pointing.js";
import { shading } from "./room.js";
import { boxOf, grown, nearestIn, shapeOf, viewBox, viewOf } from "./shapes.js";
import { meet, placeTags } from "./tags.js";

const ELBOW_ROOM_CM = 10; // round the drawings, when the view closes in on them: enough for the next one
const VIEW_STEP_CM = 5; // so that the view does not creep with every stroke
const PHONE_PX = 520; // a board narrower than this is on a phone
const [TAG_FONT_PX, TAG_PX] = [14, 21]; // tags are laid out with this font and height, and then scaled

const frame = slice("frame", { width: 900, height: 600, whole: false });
const sizes = new ResizeObserver((changes) => {
  const { width, height } = changes.at(-1).contentRect;
  if (width && height) change(frame, { width, height });
});
const laidOut = { table: null, key: null, tags: null };
const ruler = document.createElement("canvas").getContext("2d");

export const drawingWith = (game, id) => game.table.drawings.find((each) => each.id === id);
export const nameOf = (drawing) => (drawing.territory ? "territory" : (drawing.wild?.name ?? drawing.card ?? "object"));
export const titleOf = (drawing) =>
  nameOf(drawing).replace(/^(territory|object)$/, (word) => word[0].toUpperCase() + word.slice(1));
export const ownedName = (game, drawing) => `${game.players[drawing.owner].name}’s ${nameOf(drawing)}`;

/** A bot's drawings have no ink on the real board. */
export const isOnScreen = ({ table }, drawing) => table.seats[drawing.owner].bot;

export function loggedInk(game, drawing) {
  const { ink: d, box, centre, isPlain } = shapeOf(drawing.outline);
  const side = 0.68 * Math.min(box[2] - box[0], box[3] - box[1]);
  const emblem =
    isPlain &&
    drawing.card &&
    h(
      "svg",
      { x: centre[0] - side / 2, y: centre[1] - side / 2, width: side, height: side },
      cardDoodle(game.table, drawing.card),
    );
  return h(
    "g.logged",
    { style: tinted(game.players[drawing.owner]) },
    h("path.ink", { d, class: isPlain && "plain" }),
    emblem,
  );
}

/** The picture, and the logged ink that it cannot show. */
export function surface(game, drawings) {
  const [width, height] = game.table.board_cm;
  const href = pictureAt(game.picture);
  const logged = (each) => !href || isOnScreen(game, each) || game.table.missing?.includes(each.id);
  return h(
    "g",
    h("rect.surface", { width, height }),
    href && h("image", { href, width, height, preserveAspectRatio: "none" }),
    game.table.options.grid && grid(game.table),
    drawings.filter(logged).map((each) => loggedInk(game, each)),
  );
}

function grid({ board_cm: [width, height], options: { grid_cell_cm: cell } }) {
  const steps = (side) => Array.from({ length: Math.floor(side / cell) }, (_, nth) => (nth + 1) * cell);
  return h("path.grid", {
    d: [...steps(width).map((x) => `M${x} 0V${height}`), ...steps(height).map((y) => `M0 ${y}H${width}`)].join(""),
  });
}

/** Ink stroked twice its range wide, with round joins, is exactly all that lies within that range of it. */
export function reach(game, drawing, unit) {
  const d = shapeOf(drawing.outline).ink;
  if (drawing.territory || game.table.options.grid) return null;
  const band = (name, cm) => [
    h("path.edge", { d, "stroke-width": 2 * cm }),
    h(`path.${name}`, { d, "stroke-width": Math.max(2 * cm - unit / 4, 0) }),
  ];
  const artillery = drawing.abilities.findLast(({ name }) => name === "artillery");
  return h(
    "g.reach",
    { style: tinted(game.players[drawing.owner]) },
    band("inside", drawing.range_cm),
    artillery && band("too-near", artillery.amount),
  );
}

function outlined(game, drawing, marks) {
  const { hull } = shapeOf(drawing.outline);
  const verdict = marks.verdicts.get(drawing.id);
  const facts = [
    ownedName(game, drawing),
    hasPower(game, drawing) && `power ${drawing.power}`,
    !drawing.territory && `range ${drawing.range}`,
    verdict?.text,
  ];
  return h(
    "g.drawing",
    {
      class: [verdict?.kind, drawing.territory && "territory", marks.asked.includes(drawing.id) && "asked"],
      style: tinted(game.players[drawing.owner]),
      "data-id": drawing.id,
      role: "button",
      tabindex: 0,
      "aria-pressed": marks.picked.includes(drawing.id),
      "aria-label": facts.filter(Boolean).join(", "),
    },
    h("path.halo", { d: hull }),
    h("path.hull", { d: hull }),
  );
}

const hasPower = ({ table }, drawing) => table.begun && (!drawing.territory || table.options.victory !== "last_object");

/** Finding room for the tags is slow, and the board is drawn again at each move of the pointer. */
function tags(game, drawings, marks, ...layout) {
  const key = JSON.stringify([marks.picked, marks.shot, marks.placing, game.view.questions, frame.width, layout]);
  if (laidOut.table !== game.table || laidOut.key !== key)
    Object.assign(laidOut, { table: game.table, key, tags: layOut(game, drawings, marks, ...layout) });
  return laidOut.tags;
}

/** What a tag may say after its power, the fullest first. */
function wordings(game, drawing, marks) {
  const title = drawing.territory ? game.players[drawing.owner].name : nameOf(drawing);
  const notes = (drawing.abilities ?? []).map((each) => each.name);
  if (game.table.missing?.includes(drawing.id)) notes.push("redraw");
  const texts = [notes.length ? `${title} (${notes.join(", ")})` : title, title, title.split(" ")[0], ""];
  // A phone has room only for the powers and the names of what is chosen, and names would hide the shading.
  const brief = (frame.width < PHONE_PX || marks.placing) && !drawing.territory && !marks.picked.includes(drawing.id);
  const sign = marks.verdicts.get(drawing.id)?.sign ?? "";
  return [...new Set(brief ? [""] : texts)].map((text) => `${sign} ${text}`.trim());
}

function layOut(game, drawings, marks, unit, view, room) {
  const scale = (0.82 * unit) / TAG_FONT_PX;
  ruler.font = `700 ${TAG_FONT_PX}px ${getComputedStyle(document.body).fontFamily}`;
  const widthOf = (text, padding) => (text ? ruler.measureText(text).width + padding : 0);
  const kept = [
    ...drawings.map((each) => grown(shapeOf(each.outline).box, 0.35 * unit)),
    ...(game.table.aside_cm ?? []).map((box) => grown(box, 0.2 * unit)),
    ...game.view.questions.map((each) => each.box_cm),
    marks.shot && grown(boxOf([marks.shot.gap.from_cm, marks.shot.gap.to_cm]), unit / 2),
    room && grown([...room, ...room], marks.roomCm / 2),
  ];
  // Objects come first, since they lie in the crowd and territories at its edge.
  const wanted = drawings
    .filter((each) => meet(shapeOf(each.outline).box, view))
    .reverse()
    .map((drawing) => {
      const health = game.table.options.hit_points ? ` ♥${drawing.hit_points}` : "";
      const power = hasPower(game, drawing) ? `${drawing.power}${health}` : "";
      const [badge, texts] = [20 + widthOf(power, 5), wordings(game, drawing, marks)];
      const sizes = texts.map((text) => [(badge + widthOf(text, 11)) * scale, TAG_PX * scale]);
      return { ...shapeOf(drawing.outline), drawing, power, badge, texts, sizes };
    });
  return placeTags(wanted, kept.filter(Boolean), view).map((placed, nth) => {
    if (!placed) return null;
    const [{ drawing, power, badge, texts }, { wording, spot, from, to }] = [wanted[nth], placed];
    const player = game.players[drawing.owner];
    const [[x1, y1], [x2, y2]] = [from, to].map((point) => point.map((at, axis) => (at - spot[axis]) / scale));
    return h(
      "g.label",
      {
        transform: `translate(${spot[0]} ${spot[1]}) scale(${scale})`,
        class: marks.verdicts.get(drawing.id)?.kind,
        style: tinted(player),
        "data-id": drawing.id,
      },
      h("line", { x1, y1, x2, y2 }),
      h("rect.plate", { width: (spot[2] - spot[0]) / scale, height: TAG_PX, rx: 6 }),
      h("rect.badge", { width: badge, height: TAG_PX, rx: 6 }),
      h("path", { d: player.shape, transform: "translate(10 10.5) scale(.55)" }),
      h("text.number", { x: 19, y: 15.5 }, power),
      h("text", { x: badge + 5, y: 15.5 }, texts[wording]),
    );
  });
}

const dashed = (kind, [x, y], across, text, unit) =>
  h(
    "g.guide",
    { class: kind },
    h("circle", { cx: x, cy: y, r: across / 2 }),
    h("text", { transform: `translate(${x} ${y}) scale(${unit / 17})` }, text),
  );

const boxed = (kind, [left, top, right, bottom]) =>
  h("rect", { class: kind, x: left, y: top, width: right - left, height: bottom - top, rx: 0.6 });

function crossedOut(drawing) {
  const [left, top, right, bottom] = shapeOf(drawing.outline).box;
  return h("path.crossed-out", { d: `M${left} ${top}L${right} ${bottom}M${right} ${top}L${left} ${bottom}` });
}

const cardSpot = (box, unit) =>
  box &&
  h(
    "g.guide.spot",
    boxed(null, box),
    h("text", { transform: `translate(${(box[0] + box[2]) / 2} ${box[1] - unit}) scale(${unit / 17})` }, "Cards"),
  );

/** Where to draw the territories that are still to come. */
function ring({ table, display }, drawings, unit) {
  const { centres_cm: centres = [], across_cm: across } = table.ring ?? {};
  const clearance = (centre) =>
    Math.min(
      ...drawings.map((each) => Math.hypot(...shapeOf(each.outline).centre.map((at, axis) => at - centre[axis]))),
    );
  const free = [...centres]
    .sort((a, b) => clearance(b) - clearance(a) || 0)
    .slice(0, Math.max(centres.length - table.bots - drawings.length, 0));
  const label = display ? ["Here", unit] : ["Draw here", Math.min(unit, across / 5.5)];
  return free.map((centre) => dashed("seat", centre, across, ...label));
}

/** A place for the card, to show its size at true scale: the one that is nearest to the other players. */
function roomSpot({ table }, drawings, { centres }) {
  const rivals = drawings.filter((each) => each.owner !== table.turn.seat).map((each) => shapeOf(each.outline).centre);
  const [left, top, right, bottom] = boxOf(rivals);
  return nearestIn(centres, [(left + right) / 2, (top + bottom) / 2]);
}

/** A finger cannot place a card on a whole board, so a phone closes in on the player who is `placing` one. */
function viewFor({ table, view }, drawings, placing) {
  const closeIn = placing && frame.width < PHONE_PX && table.options.placement === "connected";
  const whole = [0, 0, ...table.board_cm];
  const boxes = [
    ...drawings.filter((each) => !closeIn || each.owner === table.turn.seat).map((each) => shapeOf(each.outline).box),
    ...view.questions.map((each) => each.box_cm),
    !closeIn && table.spot_cm,
  ].filter(Boolean);
  const elbowRoom = ELBOW_ROOM_CM * table.options.scale;
  const near = grown(boxOf(boxes.flatMap((box) => [box.slice(0, 2), box.slice(2)])), elbowRoom);
  const stepped = near.map((edge, side) =>
    side < 2
      ? Math.max(Math.floor(edge / VIEW_STEP_CM) * VIEW_STEP_CM, 0)
      : Math.min(Math.ceil(edge / VIEW_STEP_CM) * VIEW_STEP_CM, whole[side]),
  );
  return viewOf(
    frame.whole || !table.begun || !boxes.length ? whole : stepped,
    frame.width / frame.height,
    table.board_cm,
  );
}

/** `marks` says what to pick out: {picked, asked, verdicts, shot, placing, roomCm, room}. `job` is as for `pointing`. */
export function board(game, drawings, marks, pointer, job, overlay) {
  const view = viewFor(game, drawings, marks.placing);
  const unit = (parseFloat(getComputedStyle(document.documentElement).fontSize) * (view[2] - view[0])) / frame.width;
  const [width, height] = game.table.board_cm;
  const visible = [Math.max(view[0], 0), Math.max(view[1], 0), Math.min(view[2], width), Math.min(view[3], height)];
  const attacker = drawings.find((each) => each.id === marks.picked[0]);
  const room = marks.roomCm && marks.room && roomSpot(game, drawings, marks.room);
  const label = "The board. Arrow keys move a cross, and Enter places it.";
  return h(
    ".board",
    { mounted: (element) => (sizes.disconnect(), sizes.observe(element)), class: job.marked && "marking" },
    h(
      "svg",
      { viewBox: viewBox(view), role: "group", "aria-label": label, ...pointing(pointer, { ...job, start: room }) },
      h(
        "clipPath",
        { id: "edges" },
        h("rect", {
          x: visible[0],
          y: visible[1],
          width: visible[2] - visible[0],
          height: visible[3] - visible[1],
          rx: 0.8 * unit,
        }),
      ),
      h(
        "g",
        { "clip-path": "url(#edges)" },
        surface(game, drawings),
        marks.room && shading(game, marks.room),
        attacker && reach(game, attacker, unit),
      ),
      h("g", game.view.watched && game.table.to_wipe?.map(crossedOut)),
      h("g", !game.table.begun && ring(game, drawings, unit), cardSpot(game.table.spot_cm, unit)),
      h(
        "g",
        game.view.questions.map((each) => each.box_cm && boxed("asked-area", grown(each.box_cm, unit / 2))),
      ),
      h(
        "g",
        drawings.map((each) => outlined(game, each, marks)),
      ),
      h("g", { "aria-hidden": true }, tags(game, drawings, marks, unit, visible, room)),
      room && !pointer.cursor && dashed("room", room, marks.roomCm, marks.roomCm > 3 * unit && cm(marks.roomCm), unit),
      marks.shot && span(marks.shot.gap.from_cm, marks.shot.gap.to_cm, null, unit),
      pointerMarks(pointer, job, unit),
    ),
    overlay,
    game.table.begun &&
      !game.display &&
      iconButton("zoom", "Whole board", () => change(frame, { whole: !frame.whole }), {
        class: "zoom",
        "aria-pressed": frame.whole,
      }),
  );
}
