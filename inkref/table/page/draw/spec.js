// Draw!, as the rest of the page knows it.

import { intro } from "./intro.js";
import { fetchPicture } from "./picture.js";
import { recap } from "./recap.js";
import { replayOnBoard } from "./replay.js";
import * as screen from "./screen.js";
import { setup } from "./setup.js";

export const draw = {
  ...screen,
  setup,
  name: "draw",
  title: "Draw!",
  intro,
  recap,
  fetchPicture,
  overruled: (move, rule) =>
    move.kind === "begin" ? rule === "territory_gap_cm" && !move.any_gap && { ...move, any_gap: true } : null,
  isEnding: (game) => Boolean(replayOnBoard(game)),
  spoken: (text) => text.replace(/(\d) cm\b/g, "$1 centimetres"),
};
