// The board's picture. The old one stays up until the new one has arrived.

import { request } from "../server.js";
import { change, redraw } from "../state.js";

const RETRY_MS = 2000;

const picture = { wanted: null, url: null };

async function load(path) {
  const blob = await request(path).then((response) => response.blob()).catch(() => null);
  const url = blob && URL.createObjectURL(blob);
  if (url) await Object.assign(new Image(), { src: url }).decode().catch(() => {});
  if (!url) setTimeout(() => picture.wanted === path && change(picture, { wanted: null }), RETRY_MS);
  const unused = picture.wanted === path ? picture.url : url;
  if (picture.wanted === path) picture.url = url;
  if (unused) URL.revokeObjectURL(unused);
  redraw();
}

export function pictureAt(path) {
  if (path !== picture.wanted) {
    picture.wanted = path;
    if (path) load(path);
  }
  return path && picture.url;
}
