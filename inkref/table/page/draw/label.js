// A drawing whose card is not known: its ink magnified, so that people can read the label and type it in.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { form, numberField, submit } from "../parts.js";
import { openDialog } from "../state.js";
import { surface } from "./board.js";
import { grown, outlineRound, viewBox } from "./shapes.js";

const MARGIN_CM = 1;

export const labelFields = (power, rangeCm) =>
  h(".row", numberField("Power", "power", power), numberField("Range, cm", "range", rangeCm, { step: "any" }));

export const labelIn = (data) => ({ power: Number(data.get("power")), range_cm: Number(data.get("range")) });

export const magnified = (game, box) =>
  h(
    "svg.lens.ink-in-question",
    { viewBox: viewBox(grown(box, MARGIN_CM)), role: "img", "aria-label": "The new ink, magnified" },
    surface(game, game.table.drawings),
  );

/** The referee takes the box for the new ink in it. */
export function openLabel(game, { seat, box_cm: box }) {
  const [left, top, right, bottom] = box;
  const outline = outlineRound([left, right].flatMap((x) => [top, bottom].map((y) => [x, y])));
  const play = (data) => liveGame().tap({ kind: "play_object", seat, card: labelIn(data), outline });
  openDialog("What does its label say?", () => form(play, magnified(game, box), labelFields(), submit("Count it")));
}
