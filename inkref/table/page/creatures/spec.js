// Creature Battles, as the rest of the page knows it.

import { battleIsShown } from "./battle.js";
import { spoken, withCards, written } from "./cards.js";
import { intro } from "./intro.js";
import { recap } from "./recap.js";
import * as screen from "./screen.js";
import { setup } from "./setup.js";

/** A player may be called JD or AS, and is no card. */
function worded(text, view, form) {
  const words = view.table.seats.flatMap(({ name }) => name.split(/\W+/));
  return withCards(text, (code) => (words.includes(code) ? code : form(code)));
}

export const creatures = {
  ...screen,
  setup,
  name: "creatures",
  title: "Creature Battles",
  intro,
  recap,
  isEnding: battleIsShown,
  cameraLabel: "Change the camera or the areas",
  written: (text, view) => worded(text, view, written),
  spoken: (text, view) => worded(text, view, (code) => `${spoken(code)},`),
};
