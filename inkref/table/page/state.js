// What the whole page shares, and how it asks to be drawn again.

import { Refused } from "./server.js";

const NOTICE_MS = 9000;

export const state = {
  table: null, // the server's last message
  lost: null, // why there is no connection
  notice: null,
  dialog: null, // {title, body()}
};

/** A named part of the one store, for what a screen must remember between draws. */
export const slice = (name, initial) => (state[name] = initial);

let draw = () => {};
let due = false;
let noticeTimer;

export const drawWith = (painter) => (draw = painter);

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    draw();
  });
}

export function change(what, changes) {
  Object.assign(what, changes);
  redraw();
}

export function notify(text, action) {
  clearTimeout(noticeTimer);
  if (text && !action) noticeTimer = setTimeout(notify, NOTICE_MS);
  change(state, { notice: text ? { text, action } : null });
}

/** Runs something that the server may refuse, and shows why if it does. Resolves to whether it was done. */
export async function attempt(job) {
  try {
    await job();
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    notify(error.message);
    return false;
  } finally {
    redraw();
  }
}

export const openDialog = (title, body) => change(state, { dialog: { title, body }, notice: null });
export const closeDialog = () => change(state, { dialog: null });

export function go(place) {
  location.hash = place;
  change(state, { dialog: null, notice: null });
}
