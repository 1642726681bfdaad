// The first screen, and the list of past games.

import { h } from "./dom.js";
import { doodle } from "./draw/cards.js";
import { brand, button, GAMES, plural, primary, remark } from "./parts.js";
import { ask, download, request } from "./server.js";
import { attempt, change, go, state } from "./state.js";

const known = { setup: null, games: null, starting: false };

const refresh = () =>
  attempt(async () => {
    known.games = null;
    change(known, { setup: await ask("setup") });
    known.games = await ask("past");
  });

async function enter(path) {
  change(known, { starting: true });
  if (await attempt(() => request(path, {}))) go("");
  change(known, { starting: false });
}

const resume = (game) => enter(`past/${encodeURIComponent(game.name)}/resume`);

const way = (picture, title, note, onclick, first) =>
  button([doodle(picture), h("span", h("b", title), h("small", note))], onclick, {
    class: ["way", first && "primary"],
    disabled: known.starting,
  });

export function homeScreen() {
  const { setup, games } = known;
  const latest = games?.find((game) => !game.sample);
  const unfinished = !state.table.game && latest && !latest.error && !latest.winners && latest.moves > 0 && latest;
  const again = setup?.remembered && setup.choices;
  return h(
    "main.home",
    { key: "home", mounted: refresh },
    h(".parade", { "aria-hidden": true }, ["dragon", "cannon", "castle", "ufo", "octopus"].map(doodle)),
    h("h1", brand()),
    h("p.lead", "You draw on the whiteboard. The camera keeps score and settles the arguments."),
    h(
      ".ways",
      state.table.game && way("flames", "Back to the game", GAMES[state.table.game.game], () => go(""), true),
      unfinished &&
        way("snowman", "Resume", `${GAMES[latest.game]} with ${latest.players.join(", ")}`, () => resume(latest)),
      again &&
        way("rocket", "Play again", `${GAMES[again.game]} for ${again.players}, set up as last time`, () =>
          enter("setup/again"),
        ),
      way("knight", "New game", "Choose a game and a camera", () => go("setup"), !state.table.game),
      way("telescope", "Watch a sample", "No camera or board needed", () => go("demo")),
      way("dinosaur", "Past games", "Review, resume or export", () => go("past")),
    ),
  );
}

export function pastScreen() {
  const { games } = known;
  return h(
    ".sheet",
    { key: "past", mounted: refresh },
    h("header.bar", brand("#home")),
    h("main", h("h1", "Past games"), !games ? h("p.soft", "Reading the logs…") : h("ul.games", games.map(row))),
  );
}

function row(game) {
  if (game.error) return h("li", h("div", h("b", game.name), remark("warn", game.error)));
  const path = `past/${encodeURIComponent(game.name)}`;
  const when = new Date(game.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const result = game.winners ? `${game.winners.join(" and ") || "Nobody"} won` : "Unfinished";
  const save = (file, ending) => () => attempt(() => download(`${path}/${file}`, game.name.replace(":", "-") + ending));
  return h(
    "li",
    h(
      "div",
      h("b", GAMES[game.game], game.players.length > 0 && ` · ${game.players.join(", ")}`),
      h("small", [game.sample ? "Rendered sample" : when, plural(game.moves, "move"), result].join(" · ")),
    ),
    h(
      ".row",
      !game.sample && !game.winners && primary("Resume", () => resume(game), { disabled: known.starting }),
      button("Review", () => go(path)),
      button("Export", save("session.zip", ".zip")),
      game.game === "draw" && button("Time-lapse", save("time-lapse.webm", ".webm")),
    ),
  );
}
