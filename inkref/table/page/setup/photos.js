// Sending one photo.

import { filePicker } from "../parts.js";
import { request } from "../server.js";
import { attempt, change, notify, slice } from "../state.js";

const MOST_PHOTO_BYTES = 32 * 2 ** 20;

export const photos = slice("photos", { sending: false, sent: 0 });

/** It goes to the game, unless `it` is a set-up or a measurement. */
export function photoPicker(label, more = {}, it = null) {
  async function send(file) {
    if (file.size > MOST_PHOTO_BYTES) return notify("That photo is over the limit of 32 MB. Send a smaller one.");
    change(photos, { sending: true });
    const sent = await (it ? it.send("/photo", file) : attempt(() => request("photo", file)));
    return change(photos, { sending: false, sent: photos.sent + Number(sent) });
  }
  return filePicker(photos.sending ? "Sending…" : label, "image/*", send, more);
}
