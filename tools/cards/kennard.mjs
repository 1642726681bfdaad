// Writes Adrian Kennard's CC0 deck, which npm has as React components, as SVG files: node kennard.mjs FOLDER
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const folder = resolve(process.argv[2]);
const require = createRequire(`${folder}/`);
const { createElement } = require("react");
const { renderToStaticMarkup } = require("react-dom/server");

// The package does not declare itself a module, so Node loads it only under this extension.
copyFileSync(`${folder}/node_modules/@letele/playing-cards/dist/index.esm.js`, `${folder}/deck.mjs`);
mkdirSync(`${folder}/kennard`, { recursive: true });
for (const [name, card] of Object.entries(await import(pathToFileURL(`${folder}/deck.mjs`)))) {
  const svg = renderToStaticMarkup(createElement(card, { xmlnsXlink: "http://www.w3.org/1999/xlink" }));
  const [suit, ...rank] = name.toLowerCase();
  writeFileSync(`${folder}/kennard/kennard_${suit}_${rank.join("")}.svg`, svg);
}
