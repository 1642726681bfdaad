// The games that the page can show. Everything outside a game's own folder knows it only through its entry here.
//
// An entry has a `name` and a `title`, and:
//   parts(game)                 {stage, first, panel}: the board or table, and the panels beside it
//   standing(game, seat)        a few words for the scoreboard
//   menu(game)                  its own items for the menu (optional, as are those below)
//   advice(game)                what to do now, in one line
//   cameraLabel                 the menu's item for choosing another camera
//   moreAnswers(game, question) answers besides the referee's choices
//   overruled(move, rule)       a refused tap as "Allow it" sends it, false if it cannot, or null for the usual `allow`
//   fetchPicture(path)          resolves once a picture of its board can be shown
//   intro                       the game in a minute: [{heading, text, picture()}]
//   recap(game, told)           the recap, from what the server's GameSpec told
//   isEnding(game)              whether the last move is still being shown, so that the recap must wait
//   written(text, view)         a call as it is shown
//   spoken(text, view)          and as it is spoken

const games = new Map();

const asItIs = (text) => text;
const nothing = () => null;
const USUAL = {
  menu: nothing,
  advice: nothing,
  cameraLabel: "Change the camera",
  moreAnswers: nothing,
  overruled: nothing,
  fetchPicture: nothing,
  isEnding: nothing,
  written: asItIs,
  spoken: asItIs,
};

export function register(game) {
  games.set(game.name, { ...USUAL, ...game });
}

export const gameOf = (name) => games.get(name);
export const allGames = () => [...games.values()];
