// A camera's live picture. Each frame is asked for when the last has been shown, so none is ever stale.

import { h } from "../dom.js";
import { request } from "../server.js";
import { redraw } from "../state.js";

const RETRY_MS = 1000;
const troubles = new Map();
const pictured = new Set();

async function run(canvas, id, onStill) {
  for (let seen = 0, first = true; canvas.isConnected; first = false) {
    try {
      const response = await request(`setup/cameras/${id}/preview.jpg?seen=${seen}`);
      seen = Number(response.headers.get("X-Frame"));
      if (response.status === 204) continue;
      const frame = await createImageBitmap(await response.blob());
      if (canvas.width !== frame.width || canvas.height !== frame.height)
        Object.assign(canvas, { width: frame.width, height: frame.height });
      canvas.getContext("2d").drawImage(frame, 0, 0);
      frame.close();
      if (!first) onStill?.();
      if (troubles.delete(id) || !pictured.has(id)) redraw();
      pictured.add(id);
    } catch (error) {
      troubles.set(id, error.message);
      redraw();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** `onNewPhoto` is called when a photo arrives while it is shown. */
export function preview(camera, overlay, onNewPhoto) {
  const waiting =
    troubles.get(camera.id) ??
    (!pictured.has(camera.id) && (camera.photos ? "Waiting for a photo…" : "Starting the camera…"));
  const mounted = (canvas) => run(canvas, camera.id, camera.photos && onNewPhoto ? onNewPhoto : null);
  return h(
    ".preview",
    h("canvas", {
      key: camera.id,
      width: 960,
      height: 540,
      role: "img",
      "aria-label": `What ${camera.name} sees`,
      mounted,
    }),
    waiting && h("p", waiting),
    overlay,
  );
}
