// Phones: their codes, and where hands are shown without them.

import { code } from "../code.js";
import { h } from "../dom.js";
import { askFirst, button, icon, oneOf } from "../parts.js";
import { ask, request } from "../server.js";
import { phoneCode, share } from "../setup/sharing.js";
import { attempt, change, openDialog, slice, state } from "../state.js";
import { named, playersOf } from "./seats.js";

const phones = slice("phones", { links: null, shown: 0 });

const loadLinks = () => attempt(async () => (phones.links = await ask("links")));

export function handsChoice(value, set) {
  const options = [
    ["open", "Open hands", "Everyone sees the cards on this screen"],
    ["pass", "Pass and play", "Cards stay hidden until their owner asks"],
    ["phones", "On phones", "Each player scans a code"],
  ];
  const pick = async (hands) => (hands !== "phones" || state.table.shared || (await share())) && set(hands);
  return oneOf("Where hands are shown", options, value, pick);
}

/** One code at a time, so that no phone catches its neighbour's. */
function seatCodes({ game }) {
  const players = playersOf(game.table);
  const links = phones.links.seats
    .filter(({ seat }) => players[seat])
    .map((link) => [link, link.name, [named(players[link.seat]), !game.unjoined.includes(link.seat) && icon("tick")]]);
  if (game.sent_camera) links.push([null, "camera", "The camera"]);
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
    phones.shown === -1 ? code(phones.links.table, "the whole table") : shown?.[0] && code(shown[0], shown[1]),
    shown?.[0] === null && phoneCode("camera"),
    h(
      "p.soft",
      phones.links.seats.length
        ? "Join the same Wi-Fi, tap your name and scan. Your code shows your cards."
        : "Seats get their codes when the game begins.",
    ),
  );
}

function showHands(to) {
  const { game, hands } = state.table;
  const set = () => attempt(() => request("game/hands", { hands: to }));
  if (to !== "open" || hands === "open" || !game.begun) return set();
  return askFirst("Show everyone’s cards?", "Anyone who can see this screen will see every hand.", "Show them", set);
}

export function openPhones() {
  change(phones, { links: null, shown: 0 });
  openDialog("Phones and hands", () => {
    const { game, hands, shared } = state.table;
    const dealt = game && !game.table.real_cards;
    return [
      shared
        ? h("div", { key: "codes", mounted: loadLinks }, game && phones.links && seatCodes(state.table))
        : h(".row", button([icon("phone"), "Let phones on this Wi-Fi join"], () => share())),
      dealt && handsChoice(hands, showHands),
    ];
  });
}
