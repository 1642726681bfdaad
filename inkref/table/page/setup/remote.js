// Something that the server keeps and the page edits: set-up's draft, or a measurement.
// Edits show at once and are sent in order. The server's view replaces the page's only when no edit is on its way.

import { ask, Refused, request } from "../server.js";
import { attempt, change, redraw, slice } from "../state.js";

const REFRESH_MS = 1000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** For what the page does unasked, and will try again. */
export const quietly = (promise) =>
  promise.catch((error) => {
    if (!(error instanceof Refused)) throw error;
  });

export function remote(name, base) {
  let queue = Promise.resolve();
  let [sending, asked, dragging] = [0, 0, false];

  const it = slice(name, {
    base,
    view: null,
    settled: true, // the view has been checked by the server since the last edit
    editedAt: 0,

    async refresh() {
      if (sending || dragging) return;
      const nth = ++asked;
      const view = await quietly(ask(base));
      if (view && nth === asked) change(it, { view, settled: true });
    },

    /** Resolves to whether the server took it. */
    async send(path, body = {}, method = "POST") {
      [sending, asked, dragging] = [sending + 1, asked + 1, false];
      change(it, { settled: false, editedAt: Date.now() });
      queue = queue.then(() => attempt(() => request(base + path, body, method)));
      const taken = await queue;
      sending -= 1;
      await it.refresh();
      return taken;
    },

    /** Changes a part of the view under a finger. The next `send` ends the drag. */
    drag(part, changes) {
      [asked, dragging] = [asked + 1, true];
      it.settled = false;
      change(part, changes);
    },

    /** A camera that comes on, a phone's photo and a restart all show without a tap. */
    async keepFresh(element) {
      while (element.isConnected) {
        await it.refresh();
        await pause(REFRESH_MS);
      }
      dragging = false;
    },

    async idle() {
      await queue;
      await it.refresh();
      redraw();
    },
  });
  return it;
}

export const chosenCamera = ({ view }) => view.finder.cameras.find(({ id }) => id === view.finder.chosen) ?? null;

/** Whether there is meant to be a camera, even if it cannot be opened just now. */
export const hasCamera = ({ view }) => view.finder.chosen !== null || view.finder.camera_fault !== null;
