// Draw!, as the rest of the page knows it.

import * as screen from "./screen.js";

export const draw = {
  ...screen,
  name: "draw",
  title: "Draw!",
  spoken: (text) => text.replace(/(\d) cm\b/g, "$1 centimetres"),
};
