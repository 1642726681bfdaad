// The first screen, and the list of past games.

import { h } from "./dom.js";
import { doodle } from "./doodles.js";
import { mindingTheGame } from "./game/playing.js";
import { askFirst, brand, button, plural, primary, remark } from "./parts.js";
import { gameOf } from "./registry.js";
import { ask, download, request } from "./server.js";
import { attempt, change, go, slice, state } from "./state.js";

const known = slice("past", { last: null, games: null, starting: false });

const pathOf = (game) => `past/${encodeURIComponent(game.name)}`;
const titleOf = (game) => gameOf(game.game)?.title ?? game.game;
const withWhom = (game) => titleOf(game) + (game.players.length ? ` with ${game.players.join(", ")}` : "");

const findLast = () => attempt(async () => (known.last = await ask("past/last")));

function findGames() {
  known.games = null;
  attempt(async () => (known.games = await ask("past")));
}

async function enter(path) {
  change(known, { starting: true });
  if (await attempt(() => request(path, {}))) go("");
  change(known, { starting: false });
}

function resume(game) {
  if (state.table.game?.name === game.name) return go("");
  return mindingTheGame("Open the other game", () => enter(`${pathOf(game)}/resume`));
}

const way = (picture, title, note, onclick, first) =>
  button([doodle(picture), h("span", h("b", title), h("small", note))], onclick, {
    class: ["way", first && "primary"],
    disabled: known.starting,
  });

export function homeScreen() {
  const last = !known.last?.error && known.last;
  const unfinished = !state.table.game && last && !last.winners && last.moves > 0;
  return h(
    "main.home",
    { key: "home", mounted: findLast },
    h(".parade", { "aria-hidden": true }, ["dragon", "cannon", "castle", "ufo", "octopus"].map((name) => doodle(name))),
    h("h1", brand()),
    h("p.lead", "You draw on the whiteboard. The camera keeps score and settles the arguments."),
    h(
      ".ways",
      state.table.game && way("flames", "Back to the game", titleOf(state.table.game), () => go(""), true),
      unfinished && way("snowman", "Resume", withWhom(last), () => resume(last)),
      last &&
        way("rocket", "Play again", `${withWhom(last)}, set up as last time`, () =>
          mindingTheGame("Play again", () => enter(`${pathOf(last)}/again`)),
        ),
      way("knight", "New game", "Choose a game and a camera", () => go("setup"), !state.table.game),
      way("archer", "Just measure", "Who is in range? For any game", () => go("measure")),
      way("telescope", "Watch a sample", "No camera or board needed", () => go("demo")),
      way("dinosaur", "Past games", "Review, resume or export", () => go("past")),
    ),
  );
}

export function pastScreen() {
  const { games } = known;
  return h(
    ".sheet",
    { key: "past", mounted: findGames },
    h("header.bar", brand("#home")),
    h("main", h("h1", "Past games"), !games ? h("p.soft", "Reading the logs…") : h("ul.games", games.map(row))),
    h("footer", button("Back", () => go("home"))),
  );
}

function remove(game) {
  const run = async () => (await attempt(() => request(pathOf(game), undefined, "DELETE"))) && findGames();
  askFirst("Delete this game?", "Its moves, pictures and any video go for good.", "Delete it", run);
}

const save = (game, file, ending) =>
  attempt(() => download(`${pathOf(game)}/${file}`, game.name.replace(":", "-") + ending));

function exportGame(game) {
  if (!game.secret) return save(game, "session.zip", ".zip");
  const text = "Whoever has the export can work out every hand, and the cards still to come.";
  return askFirst("This game is not over", text, "Export it anyway", () =>
    save(game, "session.zip?with_deal=true", ".zip"),
  );
}

function row(game) {
  const deleting = !game.sample && button("Delete", () => remove(game));
  if (game.error) return h("li", h("div", h("b", game.name), remark("warn", game.error)), h(".row", deleting));
  const when = new Date(game.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const result = game.winners ? `${game.winners.join(" and ") || "Nobody"} won` : "Unfinished";
  const reopen = game.winners ? button : primary;
  return h(
    "li",
    h(
      "div",
      h("b", titleOf(game), game.players.length > 0 && ` · ${game.players.join(", ")}`),
      h("small", [game.sample ? "Rendered sample" : when, plural(game.moves, "move"), result].join(" · ")),
    ),
    h(
      ".row",
      !game.sample && reopen(game.winners ? "Reopen" : "Resume", () => resume(game), { disabled: known.starting }),
      button("Review", () => go(pathOf(game))),
      button("Export", () => exportGame(game)),
      game.pictured && button("Time-lapse", () => save(game, "time-lapse.webm", ".webm")),
      deleting,
    ),
  );
}
