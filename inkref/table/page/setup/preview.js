// A camera's live picture. Each frame is asked for when the last has been shown, so none is ever stale.

import { h } from "../dom.js";
import { request } from "../server.js";
import { pause, quietly } from "./remote.js";

const RETRY_MS = 1000;
const WAITING = { photos: "Waiting for a photo…", browser: "Waiting for the phone…" };

export function paint(canvas, picture) {
  if (canvas.width !== picture.width || canvas.height !== picture.height)
    Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.style.setProperty("--aspect", picture.width / picture.height);
  canvas.getContext("2d").drawImage(picture, 0, 0);
}

async function run(canvas, it, id, sharp) {
  for (let seen = 0, shown = false; canvas.isConnected; ) {
    const response = await quietly(request(`${it.base}/cameras/${id}/preview.jpg?seen=${seen}&sharp=${sharp}`));
    const jpeg = response?.status === 200 && (await response.blob().catch(() => null));
    if (response) seen = Number(response.headers.get("X-Frame"));
    else await pause(RETRY_MS);
    if (!jpeg) continue;
    const frame = await createImageBitmap(jpeg);
    paint(canvas, frame);
    frame.close();
    if (!shown) it.refresh();
    shown = true;
  }
}

/** With an overlay it is for pointing at, and so is sharper and slower. */
export function preview(it, camera, overlay) {
  if (!camera) return h(".preview.dark", h("canvas", { width: 960, height: 540 }), h("p", it.view.finder.camera_fault));
  const unseen = camera.kind === "browser" && !camera.pictured;
  const waiting = (!unseen && camera.trouble) || (!camera.pictured && (WAITING[camera.kind] ?? "Starting the camera…"));
  return h(
    ".preview",
    h("canvas", {
      key: camera.id,
      width: 960,
      height: 540,
      role: "img",
      "aria-label": `What ${camera.name} sees`,
      mounted: (canvas) => run(canvas, it, camera.id, overlay !== undefined),
    }),
    waiting && h("p", waiting),
    !waiting && overlay,
  );
}
