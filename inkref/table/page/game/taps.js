// Sending a tap, and overruling its refusal.

import { gameOf } from "../registry.js";
import { Refused, request } from "../server.js";
import { change, notify, state } from "../state.js";

// The states that a tap is on its way from. News of a tap can outrun its answer, and the next tap must not be lost.
const sending = new Set();

/** Sends the version that was on the screen, so that a stale or doubled tap is refused. Resolves to whether it counted. */
export async function send(view, move) {
  const from = `${view.name} ${view.version}`;
  if (sending.has(from)) return false;
  sending.add(from);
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
    sending.delete(from);
  }
}

function overruled(view, move, { rule, canAllow }) {
  const own = gameOf(view.game).overruled(move, rule);
  if (own !== null) return own;
  return canAllow && { ...move, allow: [...(move.allow ?? []), rule] };
}
