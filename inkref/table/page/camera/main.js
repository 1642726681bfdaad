// The page of a phone that is the table's camera. Over HTTP it explains the warning to come, and takes photos.

import { h, patch } from "../dom.js";
import { brand, button, icon, notice, primary, remark } from "../parts.js";
import { ask } from "../server.js";
import { photoPicker, photos } from "../setup/photos.js";
import { pause } from "../setup/remote.js";
import { change, drawWith, redraw, slice } from "../state.js";
import { keepAwake, sender, startSending, video } from "./sender.js";

const ASK_MS = 2000;
const secure = location.protocol === "https:";
const table = slice("wanted", { wanted: null, fault: null });
const start = () => startSending({ stopWhenUnwanted: false });

const shutter = (first) => [
  photoPicker([icon("camera"), "Take a photo"], { capture: "environment", class: first && "primary shutter" }),
  h("div", { role: "status" }, photos.sent > 0 && remark("good", `Photo ${photos.sent} arrived.`)),
];

const warning = () =>
  h(
    "section.panel",
    h("h4", "Next, your phone will warn you"),
    h("p", "It will say “This connection is not private”, because the table made its own certificate."),
    h(
      "ul",
      h("li", h("b", "iPhone: "), "tap Show Details, then “visit this website”."),
      h("li", h("b", "Android: "), "tap Advanced, then Proceed."),
    ),
    h("p", "Then allow the camera. Its pictures go only to the table’s computer."),
  );

function welcome() {
  const { wanted, fault } = table;
  if (fault || !wanted) return h("p", fault ?? "Connecting…");
  if (!wanted.photos) return h("p", "The table is not asking for pictures. On its screen, choose the phone as the camera.");
  const goLive = (look) => wanted.frames && h(`a.button${look}`, { href: wanted.secure_link }, "Use the live camera");
  if (!wanted.frames || photos.sent > 0)
    return [h("p", "After each move, take a photo of it all with nobody in the way."), shutter(true), goLive("")];
  return [
    warning(),
    goLive(".primary.shutter"),
    h("p.soft", "If the phone will not go on, come back here and take a photo after each move."),
    shutter(false),
  ];
}

function live() {
  const { link, fault, aim, awake, on } = sender;
  const upright = video.videoHeight > video.videoWidth;
  return h(
    "main.viewfinder",
    h(".picture", { mounted: (element) => element.attachShadow({ mode: "open" }).append(video) }),
    h(
      ".stack",
      h(
        "div",
        { role: "status" },
        link === "sending" ? remark("good", "The table sees this.") : remark("warn", fault ?? "Starting the camera…"),
      ),
      link === "sending" && h("p", upright && "Turn the phone on its side if the board is wide. ", aim),
      on && !awake && navigator.wakeLock && button("Keep the screen on", keepAwake),
      on && !navigator.wakeLock && h("p.soft", "Switch off the phone’s auto-lock, or it will stop sending."),
      link === "lost" && button("Reload", () => location.reload()),
      link === "ended" && [primary("Use this camera", start), shutter(false)],
    ),
  );
}

async function keepAsking() {
  for (;;) {
    const changes = await ask("sender").then(
      (wanted) => ({ wanted, fault: null }),
      (error) => ({ fault: error.message }),
    );
    change(table, changes);
    await pause(ASK_MS);
  }
}

drawWith(() => {
  const screen = secure ? live() : h("main.waiting", brand(), h("h1", "Be the table’s camera"), welcome());
  patch(document.getElementById("page"), h("", screen, notice()).children);
});

Object.assign(video.style, { width: "100%", height: "100%", objectFit: "contain" });
video.onresize = redraw;
if (secure) start();
else keepAsking();
redraw();
