// A wild card: its player names what they will draw, and shares its points between power, range and size.

import { h } from "../dom.js";
import { cm, field, form, plural } from "../parts.js";
import { change, openDialog } from "../state.js";

const LONGEST_NAME = 32;
const STEP_CM = 0.1;

/** Calls `use` with {name, power, range_cm, size_cm}. `before` is what was last made of this card, if anything. */
export function openWild(table, card, before, use) {
  const { power_cost: powerCost, least_size_cm: leastSize, suggestions } = card.wild;
  const { scale } = table.options;
  const design = { ...(before ?? { ...suggestions[Math.floor(suggestions.length / 2)], name: "" }) };
  const slider = (label, name, [min, max, step], shown) =>
    h(
      "label.share",
      h("span", label),
      h("input", {
        type: "range",
        "aria-label": label,
        min,
        max,
        step,
        value: design[name],
        oninput: (event) => change(design, { [name]: Number(event.target.value) }),
      }),
      h("b", shown(design[name])),
    );
  openDialog(`Wild card: ${card.name}`, () => {
    const spent = powerCost * design.power + (design.range_cm + design.size_cm) / scale;
    const left = Math.floor(10 * (card.budget - spent) + 1e-6) / 10;
    return form(
      () => use({ ...design, name: design.name.trim() }),
      h("p", [card.text || "Draw anything you like.", ...card.lines].join(" ")),
      field(
        "What is it?",
        h("input", {
          value: design.name,
          required: true,
          pattern: ".*\\S.*",
          maxlength: LONGEST_NAME,
          placeholder: "Angry toaster",
          autocomplete: "off",
          autofocus: true,
          oninput: (event) => change(design, { name: event.target.value }),
        }),
      ),
      slider("Power", "power", [1, card.power, 1], String),
      slider("Range", "range_cm", [0, card.range_cm, STEP_CM], cm),
      slider("Size", "size_cm", [leastSize, card.size_cm, STEP_CM], cm),
      h(
        "p.budget",
        { role: "status", class: left < 0 && "over" },
        left < 0 ? `${plural(-left, "point")} too many.` : `${plural(left, "point")} left.`,
      ),
      h("p.soft", `Share ${plural(card.budget, "point")}. ${card.wild.prices}`),
      h("button.primary", { type: "submit", disabled: left < 0 }, "That is it"),
    );
  });
}
