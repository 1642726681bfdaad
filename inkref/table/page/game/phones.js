// Phones: their codes, where hands are shown without them, and the page that sends photos.

import { h } from "../dom.js";
import { brand, button, filePicker, icon, oneOf, remark } from "../parts.js";
import { ask, request } from "../server.js";
import { attempt, change, notify, openDialog, slice, state } from "../state.js";
import { named, playersOf } from "./seats.js";

const MOST_PHOTO_BYTES = 32 * 2 ** 20;
const QUIET_ZONE = 4;

const phones = slice("phones", { links: null, shown: 0, sending: false, sent: 0 });

export const loadLinks = () => state.table.shared && attempt(async () => (phones.links = await ask("links")));

export function code(link, label) {
  const side = link.qr.length + 2 * QUIET_ZONE;
  const d = link.qr.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return h(
    "figure.code",
    h("svg", { viewBox, role: "img", "aria-label": `QR code for ${label}` }, h("path", { d })),
    h("figcaption", h("a", { href: link.url, target: "_blank", rel: "noreferrer" }, `Link for ${label}`)),
  );
}

export const photoCode = () => phones.links && code(phones.links.photos, "photos");

export function handsChoice(value, set) {
  const options = [
    ["open", "Open hands", "Everyone sees the cards on this screen"],
    ["pass", "Pass and play", "Cards stay hidden until their owner asks"],
    ["phones", "On phones", "Each player scans a code"],
  ];
  return [
    oneOf("Where hands are shown", options.slice(0, state.table.shared ? 3 : 2), value, set),
    !state.table.shared &&
      h("p.soft", "To put each hand on its owner’s phone, start with ", h("code", "inkref play --share"), "."),
  ];
}

/** One code at a time, so that no phone catches its neighbour's. */
function seatCodes({ game, photos }) {
  const players = playersOf(game.table);
  const links = phones.links.seats
    .filter(({ seat }) => players[seat])
    .map((link) => [link, link.name, [named(players[link.seat]), !game.unjoined.includes(link.seat) && icon("tick")]]);
  if (photos) links.push([phones.links.photos, "photos", "Photos"]);
  const shown = links[phones.shown];
  const tab = (label, place) =>
    button(label, () => change(phones, { shown: place }), { "aria-pressed": place === phones.shown });
  return h(
    ".codes",
    h(
      ".menu",
      links.map(([, , label], place) => tab(label, place)),
      tab("A second table screen", -1),
    ),
    phones.shown === -1 ? code(phones.links.table, "the whole table") : shown && code(shown[0], shown[1]),
    h(
      "p.soft",
      phones.links.seats.length
        ? "Join the same Wi-Fi, tap your name and scan. Your code shows your cards."
        : "Seats get their codes when the game begins.",
    ),
  );
}

export function openPhones() {
  change(phones, { links: null, shown: 0 });
  loadLinks();
  openDialog("Phones and hands", () => {
    const { game, hands, shared } = state.table;
    const dealt = game && !game.table.real_cards;
    return [
      game && phones.links && seatCodes(state.table),
      dealt && handsChoice(hands, (to) => attempt(() => request("game/hands", { hands: to }))),
      !dealt && !shared && h("p", "To let phones join, start with ", h("code", "inkref play --share"), "."),
    ];
  });
}

export function photoPicker(label, more) {
  async function send(file) {
    if (file.size > MOST_PHOTO_BYTES) return notify("That photo is over the limit of 32 MB. Send a smaller one.");
    change(phones, { sending: true });
    const sent = await attempt(() => request("photo", file));
    change(phones, { sending: false, sent: phones.sent + sent });
  }
  return filePicker(phones.sending ? "Sending…" : label, "image/*", send, more);
}

export const photoScreen = () =>
  h(
    "main.waiting",
    brand(),
    h("h1", "You are the camera"),
    h("p", "After each move, take a photo with the whole board in it and nobody in the way."),
    photoPicker([icon("camera"), "Take a photo"], { capture: "environment", class: "primary shutter" }),
    !state.table.photos && remark("warn", "The table is not waiting for photos just now."),
    phones.sent > 0 && h("div", { role: "status" }, remark("good", `Photo ${phones.sent} arrived.`)),
  );
