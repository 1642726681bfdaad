// Creature Battles, as a diagram.

import { h } from "../dom.js";
import { openNames } from "../game/names.js";
import { openTap, openTaps } from "../game/offers.js";
import { named, tinted, token } from "../game/seats.js";
import { button, icon, plural, primary } from "../parts.js";
import { openDialog } from "../state.js";
import { battle, battleIsShown, showLastBattle } from "./battle.js";
import { askForCard, openBattle, openPart, openVictories } from "./by_hand.js";
import { face, part, PARTS, spoken, written } from "./cards.js";

export const standing = ({ table }, seat) => `${table.seats[seat].victories} of ${table.victories_to_win}`;

export const menu = (game) => [
  button("Change a name", () => openNames(game)),
  game.isTable && !game.view.winners && button("Correct the victories", () => openVictories(game)),
];

export function moreAnswers(game, question) {
  if (question.topic === "unseen") {
    const [only, ...others] = game.table.battles_to_type;
    return only && !others.length && button("Type the battle in…", () => openBattle(game, only));
  }
  if (question.topic !== "card" || !game.isTable) return null;
  return question.about.map((about) => {
    const [seat, name] = about.split(":");
    const label = question.about.length > 1 ? `${game.players[seat].name}’s ${name} is…` : "Another card…";
    return button(label, () => askForCard(game, Number(seat), name, (game.table.battle?.number ?? 0) + 1));
  });
}

/** The part as any seat that this screen may show knows it. */
function knownPart(game, seat, name) {
  const known = game.hands.map((view) => view?.seats[seat].creature[name]).find((laid) => laid?.card);
  return known ?? game.table.seats[seat].creature[name];
}

function creature(game, player) {
  const { table } = game;
  const { victories, complete } = table.seats[player.seat];
  const slot = (name) => {
    const laid = knownPart(game, player.seat, name);
    if (!game.live || game.display || !table.real_cards || game.view.winners) return part(name, laid);
    const lay = openTap(game, "play_part", { owner: player.seat, part: name });
    const act = laid ? () => openPart(game, player.seat, name) : lay && (() => game.tap(lay));
    return button(part(name, laid), act, {
      class: "bare",
      disabled: !act,
      "aria-label": `${player.name}’s ${name}: ${laid ? "face down" : "missing"}`,
    });
  };
  const cups = Array.from({ length: table.victories_to_win }, (_, nth) =>
    h("span", { class: nth < victories && "won" }, icon("cup")),
  );
  return h(
    "li.creature",
    { style: tinted(player), "aria-current": player.seat === table.to_move, "aria-label": `${player.name}’s creature` },
    h(
      "header",
      named(player),
      h(".cups", { role: "img", "aria-label": `${victories} of ${table.victories_to_win} victories` }, cups),
    ),
    h(".parts", PARTS.map(slot)),
    h("footer", { class: complete && "ready" }, complete ? [icon("tick"), "Ready to fight"] : "Building"),
  );
}

function openPlay(game, card) {
  const moves = openTaps(game, "play_part", { card });
  const mover = game.table.to_move;
  const onto = (player) => {
    const here = moves.filter((move) => move.owner === player.seat);
    const choice = (move) => {
      const replaces = game.table.seats[player.seat].creature[move.part];
      const label = `${replaces ? "Replace" : "Add"} ${move.part}`;
      return (player.seat === mover ? primary : button)(label, () => game.tap(move), {
        "aria-label": `${label} for ${player.name}`,
      });
    };
    return (
      here.length > 0 &&
      h(
        ".row.spread",
        named(player.seat === mover ? { ...player, name: "Your creature" } : player),
        h(".row", here.map(choice)),
      )
    );
  };
  const ownFirst = [game.players[mover], ...game.players.filter(({ seat }) => seat !== mover)];
  openDialog(`Play the ${written(card)}`, () => ownFirst.map(onto));
}

function hand(game, seat) {
  const cards = game.hands[seat]?.seats[seat].hand;
  const card = (code) => {
    const playable = seat === game.table.to_move && openTap(game, "play_part", { card: code });
    return button(face(code), () => openPlay(game, code), {
      class: "bare",
      disabled: !playable,
      "aria-label": spoken(code),
    });
  };
  return cards && h(".fan", { role: "group", "aria-label": `${game.players[seat].name}’s hand` }, cards.map(card));
}

function battles(game) {
  const fight = (move) => {
    const [first, second] = [move.seat, move.opponent].map((seat) => game.players[seat].name);
    const label = game.table.follow_turns ? `Battle ${second}` : `${first} against ${second}`;
    return primary(label, () => (game.table.real_cards ? openBattle(game, move) : game.tap(move)));
  };
  return h(
    ".row",
    [...openTaps(game, "battle"), ...(game.live ? game.table.battles_to_type : [])].map(fight),
    openTaps(game, "pass").map((move) => primary("Pass", () => game.tap(move))),
  );
}

/** One line that tells the player to move what to do. */
export function advice({ table, view }) {
  if (view.winners) return null;
  if (!table.follow_turns)
    return view.watched === false
      ? "Tap each part as it is laid."
      : "Lay parts face down. To fight, turn both creatures over and take your hands away.";
  const own = table.seats[table.to_move];
  if (own.bot) return null;
  const play = table.real_cards ? "Lay a card, and tap its place" : "Play a card";
  if (table.regrowing) return `${play} on your new creature.`;
  const missing = PARTS.filter((name) => !own.creature[name]).map((name) => (name === "feet" ? name : `a ${name}`));
  if (missing.length) return `${play}. Your creature needs ${new Intl.ListFormat("en-GB").format(missing)}.`;
  const rival = table.seats.some((each) => each.complete && each !== own);
  return `${rival ? "Battle, or swap" : "Swap"} in a card: a high one on your creature, or a low one on a rival’s.`;
}

function turnPanel(game) {
  const { table } = game;
  const player = game.players[table.to_move];
  const others = game.players.filter(({ seat }) => seat !== table.to_move && game.hands[seat]);
  const line = (other) =>
    h("p", named(other), " ", game.hands[other.seat].seats[other.seat].hand.map(written).join("  "));
  return h(
    "section.panel.turn",
    { style: tinted(player) },
    h(
      "header",
      token(player),
      h("h2", game.seat === table.to_move ? "Your turn" : `${player.name}’s turn`),
      h("small", `Round ${table.round}`),
    ),
    game.mayMove && h("p.advice", advice(game)),
    hand(game, game.seat ?? table.to_move),
    battles(game),
    game.handCover,
    game.isTable && others.length > 0 && h("details", h("summary", "The other hands"), others.map(line)),
    h(
      "p.soft.small",
      `♠\ufe0e head, ♥\ufe0e body, ♣\ufe0e feet, ♦\ufe0e any part. The higher card takes its part. ${plural(table.pile, "card")} in the pile.`,
    ),
  );
}

const realPanel = (game) =>
  h(
    "section.panel.turn",
    h("h2", `First to ${game.table.victories_to_win} victories`),
    h("p", advice(game)),
    h(
      ".hints",
      game.view.hints.map((hint) => h("p.soft", hint)),
    ),
    game.live && game.table.battles_to_type.length > 0 && h("h3", "Settle a battle by hand"),
    battles(game),
  );

export function parts(game) {
  const { table, view } = game;
  const fighting = battleIsShown(game);
  const creatures = h(
    "ol.creatures",
    { class: table.seats.length > 4 && "many" },
    game.players.map((player) => creature(game, player)),
  );
  return {
    stage: fighting ? battle(game) : creatures,
    first: null,
    panel: [
      !view.winners && (table.follow_turns ? turnPanel(game) : realPanel(game)),
      table.battle && !fighting && button("Show the last battle", showLastBattle),
    ],
  };
}
