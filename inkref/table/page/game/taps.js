// Sending a tap, and overruling its refusal.

import { gameOf } from "../registry.js";
import { Refused, request } from "../server.js";
import { change, notify, slice, state } from "../state.js";

const taps = slice("taps", { sending: false });

/** Sends the version that was on the screen, so that a stale or doubled tap is refused. Resolves to whether it counted. */
export async function send(view, move) {
  if (taps.sending) return false;
  taps.sending = true;
  try {
    const { dialog } = state;
    await request("game/tap", { name: view.name, version: view.version, tap: move });
    change(state, { dialog: state.dialog === dialog ? null : state.dialog, notice: null });
    return true;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const waived = view.seat === null && overruled(view, move, error);
    notify(error.message, waived && { label: "Allow it", run: () => send(view, waived) });
    return false;
  } finally {
    taps.sending = false;
  }
}

function overruled(view, move, { rule, canAllow }) {
  const own = gameOf(view.game).overruled(move, rule);
  if (own !== null) return own;
  return canAllow && { ...move, allow: [...(move.allow ?? []), rule] };
}
