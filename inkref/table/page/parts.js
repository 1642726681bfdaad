// Small pieces that every screen uses.

import { h } from "./dom.js";
import { closeDialog, notify, openDialog, state } from "./state.js";

const ICONS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  tick: "M5 13l5 5L20 7",
  warn: "M12 3L2 20h20zM12 10v4M12 17v.1",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  menu: "M4 6h16M4 12h16M4 18h16",
  voice: "M4 9v6h4l5 4V5L8 9zM17 9a4 4 0 010 6M19 6a8 8 0 010 12",
  mute: "M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6",
  phone: "M8 2h8a2 2 0 012 2v16a2 2 0 01-2 2H8a2 2 0 01-2-2V4a2 2 0 012-2zM11 18h2",
  camera: "M3 7h4l2-3h6l2 3h4v13H3zM12 9a4 4 0 100 8 4 4 0 000-8",
  hand: "M5 3l14 8-6 2-2 6z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  zoom: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 14h10v7H7z",
  ruler: "M2 8h20v8H2zM7 8v4M12 8v3M17 8v4",
  help: "M12 2a10 10 0 100 20 10 10 0 000-20M9 9.5a3 3 0 115 2.2q-2 1.2-2 2.6M12 17.5v.1",
  save: "M12 3v12M7 11l5 5 5-5M4 20h16",
  cup: "M7 3h10v7a5 5 0 01-10 0zM7 5H3q0 6 4 6M17 5h4q0 6-4 6M12 15v5M8 21h8",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

export const button = (label, onclick, more = {}) => h("button", { type: "button", onclick, ...more }, label);

export const primary = (label, onclick, more = {}) => button(label, onclick, { class: "primary", ...more });

/** An icon whose name is also shown where there is room. */
export const tool = (name, label, onclick, more = {}) =>
  button([icon(name), h("span", label)], onclick, { class: "tool", "aria-label": label, title: label, ...more });

export const iconButton = (name, label, onclick, more = {}) =>
  button(icon(name), onclick, { class: "bare", "aria-label": label, title: label, ...more });

export const field = (label, control, note) => h("label.field", h("span", label), control, note && h("small", note));

export const numberField = (label, name, value, more = {}) =>
  field(label, h("input", { type: "number", name, value, min: 0, max: 999, step: 1, required: true, ...more }));

export const tickBox = (label, checked, set, note) =>
  h(
    "label.tick-box",
    h("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked) }),
    h("span", label, note && h("small", note)),
  );

export const select = (options, value, more = {}) =>
  h(
    "select",
    more,
    options.map(([each, text]) => h("option", { value: each, selected: each === value }, text)),
  );

/** One of a few, as big buttons. Each option is [value, title, note, picture]. */
export const oneOf = (label, options, value, set) =>
  h(
    ".one-of",
    { role: "group", "aria-label": label },
    options.map(([each, title, note, picture]) =>
      button([picture, h("b", title), note && h("small", note)], () => set(each), { "aria-pressed": each === value }),
    ),
  );

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(new FormData(event.target));
  };
  return h("form", { onsubmit }, children);
}

export const submit = (label) => h("button.primary", { type: "submit" }, label);

export function filePicker(label, accept, use, more = {}) {
  const onchange = async ({ target }) => {
    if (target.files[0]) await use(target.files[0]);
    target.value = "";
  };
  return h(
    "label.button",
    { class: more.class },
    label,
    h("input.unseen", { type: "file", accept, capture: more.capture, onchange }),
  );
}

export const brand = (href) =>
  h(href ? "a.brand" : ".brand", { href }, h("img", { src: "logo.svg", alt: "" }), h("span", "inkref"));

export const remark = (kind, text) =>
  h("p.remark", { class: kind }, icon(kind === "good" ? "tick" : "warn"), h("span", text));

export function notice() {
  if (!state.notice) return null;
  const { text, action } = state.notice;
  return h(
    ".notice",
    { role: "alert" },
    icon("warn"),
    h("span", text),
    action && primary(action.label, action.run),
    iconButton("close", "Dismiss", () => notify()),
  );
}

export function dialog() {
  const shown = state.dialog;
  if (!shown) return null;
  const onclose = () => state.dialog === shown && closeDialog();
  return h(
    "dialog",
    { key: shown, "aria-label": shown.title, mounted: (element) => element.showModal(), onclose },
    h("header", h("h2", shown.title), iconButton("close", "Close", closeDialog)),
    shown.body(),
    notice(),
  );
}

export function askFirst(title, text, label, run) {
  const agree = () => {
    closeDialog();
    run();
  };
  openDialog(title, () => [h("p", text), h(".row", primary(label, agree), button("Cancel", closeDialog))]);
}

export const cm = (length, decimals = 1) => `${Number(length.toFixed(decimals))} cm`;

/** Rounded up, so that it never claims more than is known. */
export const margin = (length) =>
  `± ${length < 0.095 ? Math.max(Math.ceil(length * 100), 1) / 100 : Math.ceil(length * 10) / 10}`;

export const plural = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
