const js = require("@eslint/js");
const globals = require("globals");

// These modules are older than the linter. Every other one is checked.
const UNCHECKED = [
  "creatures/{battle,by_hand,cards,screen,setup}.js",
  "{dom,home,main,parts,review,server,state}.js",
  "draw/{attacks,board,cards,corrections,dispute,focus,hand,picture,pointing,screen,seating,shapes,turn}.js",
  "game/{live,names,phones,screen,seats,voice}.js",
  "setup/{board,camera,draft,handles,preview,rules,spot,steps}.js",
];

module.exports = [
  { ignores: UNCHECKED.map((pattern) => `inkref/table/page/${pattern}`) },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
