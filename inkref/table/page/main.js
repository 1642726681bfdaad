// Connects to the server and shows the screen that the address and the visitor's role call for.

import { resumeSending } from "./camera/sender.js";
import { creatures } from "./creatures/spec.js";
import { h, patch } from "./dom.js";
import { draw } from "./draw/spec.js";
import { displayScreen } from "./game/display.js";
import { heard, showAgain } from "./game/live.js";
import { liveScreen } from "./game/playing.js";
import { homeScreen, pastScreen } from "./home.js";
import { measureScreen } from "./measure/screen.js";
import { brand, dialog, notice } from "./parts.js";
import { register } from "./registry.js";
import { demoScreen, reviewScreen } from "./review.js";
import { listen, request } from "./server.js";
import { setupScreen } from "./setup/steps.js";
import { change, drawWith, notify, redraw, state } from "./state.js";

[draw, creatures].forEach(register);

const waiting = (text) => h("main.waiting", brand(), h("p", text));

function screen() {
  const { table } = state;
  if (!table) return waiting(state.lost ? "" : "Connecting…");
  if (table.role === "photos") return location.replace("camera.html");
  if (table.role === "measure") return measureScreen();
  if (table.role === "seat") return table.game ? liveScreen() : waiting(table.unseated);
  const [place, name] = location.hash.slice(1).split("/");
  if (place === "setup" || (place === "camera" && table.game)) return setupScreen(place === "camera");
  if (place === "display") return table.game ? displayScreen() : waiting("Waiting for a game…");
  if (place === "measure") return measureScreen();
  if (place === "demo") return demoScreen();
  if (place === "past") return name ? reviewScreen(name) : pastScreen();
  return table.game && place !== "home" ? liveScreen() : homeScreen();
}

drawWith(() => {
  const lost = state.lost && h(".lost", { role: "alert" }, state.lost);
  patch(document.getElementById("page"), h("", lost, screen(), dialog(), !state.dialog && notice()).children);
});

listen(heard, async () => {
  const refusal = await request("doodles").then(
    () => null,
    (error) => error,
  );
  if (!refusal) return;
  const host = state.table?.role === "table" && state.table.game;
  const command = `inkref play --resume last${state.table?.shared ? " --share" : ""}`;
  const advice = host ? `If it has stopped, run: ${command}` : "Trying again…";
  const lost =
    refusal.status === 403 ? refusal.message : `inkref is not answering. Every move so far is saved. ${advice}`;
  change(state, { lost });
});

addEventListener("hashchange", () => {
  showAgain();
  redraw();
});

// "Allow it" would send the form as it was refused, so once that is changed it must be sent again.
addEventListener("input", () => state.notice?.action && notify());

// The second half of a double click would land on the next player's button, which is by then in the same place.
addEventListener(
  "click",
  (event) => {
    const pressed = event.target.closest("button");
    if (pressed && event.detail > 1 && !pressed.dataset.repeats) {
      event.stopPropagation();
      event.preventDefault();
    }
    // Space ends a turn, and must not press whatever the mouse last did.
    if (pressed && event.detail > 0) pressed.blur();
  },
  true,
);

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.altKey || state.dialog || event.target.closest("input:not([type=range]), select")) return;
  const key = (event.ctrlKey || event.metaKey ? "Control+" : "") + (event.key === " " ? "Space" : event.key);
  if (key === "Space" && event.target.closest("button, a, summary")) return;
  if (key.startsWith("Arrow") && event.target.closest("input, svg")) return;
  const control = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]:not(:disabled)`);
  if (!control) return;
  event.preventDefault();
  control.click();
});

resumeSending();
redraw();
