// The set-up's draft, which the server keeps, and the controls that every game's steps use.

import { h } from "../dom.js";
import { handsChoice } from "../game/phones.js";
import { button, field, filePicker, oneOf, plural, remark, select, tickBox } from "../parts.js";
import { remote } from "./remote.js";

export const draft = remote("draft", "setup");

export function choose(choices) {
  Object.assign(draft.view.choices, choices);
  return draft.send("", { choices });
}

export const set = (name) => (value) => choose({ [name]: value });

export const faultNote = (text) => h(".fault", { role: "status" }, text && remark("warn", text));

export const faultOf = (name) => faultNote(draft.view.faults[name]);

export const fileButton = (label, kind, accept) =>
  filePicker(label, accept, (file) => draft.send(`/files/${kind}?name=${encodeURIComponent(file.name)}`, file, "PUT"));

export function playerCount(most) {
  const counts = Array.from({ length: most - 1 }, (_, nth) => [nth + 2, String(nth + 2)]);
  const choice = oneOf("Players", counts, draft.view.choices.players, set("players"));
  return h(".stack.counts", h("h3", "Players"), choice, faultOf("players"));
}

export function botBox(seat, label) {
  const { bots, dealt } = draft.view.choices;
  const others = bots.filter((each) => each !== seat);
  return dealt && tickBox(label, bots.includes(seat), (on) => choose({ bots: on ? [...others, seat] : others }));
}

export function cardsChoice(realCards) {
  const { choices, hands } = draft.view;
  const ways = [
    [true, "The app deals", "Nothing to print or shuffle, and bots can play"],
    [false, ...realCards],
  ];
  const showHands = (to) => draft.send("", { hands: (draft.view.hands = to) });
  return [
    h("h3", "Cards"),
    oneOf("Cards", ways, choices.dealt, set("dealt")),
    h(".stack", choices.dealt && [h("h3", "Hands"), handsChoice(hands, showHands)]),
  ];
}

/** `key` names the choice that holds the changes to the standard rules. */
export function houseRules(key) {
  const { choices, offers, faults } = draft.view;
  const typed = choices[key];
  const put = ({ name, standard, kind }, value) => {
    const others = Object.entries(typed).filter(([other]) => other !== name);
    // What is typed stays as typed, or "1" could never become "1.5".
    const changed = kind === "text" ? value !== "" : value !== standard;
    choose({ [key]: Object.fromEntries(changed ? [...others, [name, value]] : others) });
  };
  const valueOf = (rule) => typed[rule.name] ?? rule.standard;
  const control = (rule) => {
    const onchange = (event) => put(rule, event.target.value);
    if (rule.kind === "list") return select(rule.options, valueOf(rule), { onchange });
    return h("input", {
      value: typed[rule.name] ?? "",
      placeholder: rule.standard,
      maxlength: 60,
      "aria-invalid": `rules.${rule.name}` in faults,
      oninput: onchange,
    });
  };
  const switches = offers.rules.filter((rule) => rule.kind === "switch");
  const changes = offers.rules.filter((rule) => valueOf(rule) !== rule.standard).length;
  const atFault = Object.keys(faults).some((name) => name.startsWith("rules."));
  return h(
    "details.panel",
    h("summary", "House rules", changes > 0 && ` (${plural(changes, "change")})`),
    atFault && h("span.unseen", { mounted: (element) => (element.parentElement.open = true) }),
    h(
      ".columns",
      switches.map((rule) =>
        h(
          ".rule",
          tickBox(rule.label, valueOf(rule) === "true", (on) => put(rule, String(on)), rule.note),
          faultOf(`rules.${rule.name}`),
        ),
      ),
    ),
    h(
      ".columns",
      offers.rules
        .filter((rule) => rule.kind !== "switch")
        .map((rule) =>
          h(".rule", { key: rule.name }, field(rule.label, control(rule), rule.note), faultOf(`rules.${rule.name}`)),
        ),
    ),
    h(
      ".row",
      fileButton("Open a house-rule file", "rules", ".yaml,.yml,.json,.txt"),
      button("Clear the house rules", () => choose({ [key]: {} }), { disabled: Object.keys(typed).length === 0 }),
    ),
  );
}
