// The board's pictures. The old one stays up until the new one has arrived.

import { request } from "../server.js";
import { redraw } from "../state.js";

const RETRY_MS = 2000;
const KEPT = 6;

const pictures = new Map(); // by path, the oldest first
let shown = null;

async function load(path, picture) {
  try {
    const url = URL.createObjectURL(await (await request(path)).blob());
    await Object.assign(new Image(), { src: url }).decode();
    picture.url = url;
  } catch {
    setTimeout(() => pictures.delete(path) && redraw(), RETRY_MS);
  }
  redraw();
}

/** Resolves once the picture can be shown, or cannot be had. */
export function fetchPicture(path) {
  if (!pictures.has(path)) {
    const picture = { url: null };
    picture.arrived = load(path, picture);
    pictures.set(path, picture);
    for (const [old, { url }] of [...pictures].slice(0, -KEPT)) {
      if (url !== shown && pictures.delete(old)) URL.revokeObjectURL(url);
    }
  }
  return pictures.get(path).arrived;
}

export function pictureAt(path) {
  if (path) fetchPicture(path);
  shown = path && (pictures.get(path).url ?? shown);
  return shown;
}
