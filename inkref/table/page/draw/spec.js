// Draw!, as the rest of the page knows it.

import { intro } from "./intro.js";
import { recap } from "./recap.js";
import * as screen from "./screen.js";
import { setup } from "./setup.js";

export const draw = {
  ...screen,
  setup,
  name: "draw",
  title: "Draw!",
  intro,
  recap,
  spoken: (text) => text.replace(/(\d) cm\b/g, "$1 centimetres"),
};
