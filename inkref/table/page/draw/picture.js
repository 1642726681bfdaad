// The board's picture. The old one stays up until the new one has arrived.

import { request } from "../server.js";
import { redraw } from "../state.js";

const picture = { wanted: null, url: null };

async function load(path) {
  const blob = await request(path).then((response) => response.blob()).catch(() => null);
  const url = blob && URL.createObjectURL(blob);
  if (url) await Object.assign(new Image(), { src: url }).decode().catch(() => {});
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
