// Choosing a camera from its live picture: a webcam, a phone, this browser's, or photos.

import { sender, startSending, stopSending } from "../camera/sender.js";
import { h } from "../dom.js";
import { button, field, form, icon, oneOf, remark, submit } from "../parts.js";
import { change, closeDialog, openDialog, slice } from "../state.js";
import { faultNote } from "./draft.js";
import { photoPicker } from "./photos.js";
import { preview } from "./preview.js";
import { chosenCamera, hasCamera } from "./remote.js";
import { phoneCode, share, sharing } from "./sharing.js";

const search = slice("cameraSearch", { asked: false, done: false });

const WARNING =
  "The phone will warn that the connection is not private, because this computer made its own certificate. " +
  "That is expected, and the phone’s page shows how to go on.";

async function lookForCameras(it, pickTheOnlyOne) {
  change(search, { done: false });
  await it.send("/cameras");
  change(search, { done: true });
  const found = it.view.finder.cameras.filter(({ kind }) => kind === "source");
  // Opening webcams takes seconds, in which another way may have been chosen.
  if (pickTheOnlyOne && search.asked && found.length === 1) it.send("/camera", { id: found[0].id });
}

function askForStream(it) {
  const address = h("input", {
    name: "stream",
    required: true,
    autofocus: true,
    autocomplete: "off",
    maxlength: 500,
    placeholder: "http://192.168.1.20:8080",
  });
  const connect = async (data) => (await it.send("/camera", { stream: data.get("stream") })) && closeDialog();
  openDialog("A camera app’s stream", () =>
    form(connect, field("The address that the app shows", address, "MJPEG and RTSP both work."), submit("Connect")),
  );
}

async function useThisBrowser(it) {
  if (!(await it.send("/camera", { browser: true }))) return;
  // A table that began shared is on plain HTTP, where browsers lend no camera.
  if (isSecureContext) startSending();
  else if (await share()) open(sharing.links.secure_camera, "_blank", "noreferrer");
}

async function usePhone(it) {
  stopSending();
  if (await it.send("/camera", { browser: true })) await share();
}

const tile = (it, camera) => {
  const chosen = camera.id === it.view.finder.chosen;
  return button(
    [preview(it, camera), h("b", chosen && !camera.trouble && icon("tick"), camera.name)],
    () => it.send("/camera", { id: camera.id }),
    { key: camera.id, class: "camera", "aria-pressed": chosen, "aria-label": camera.name },
  );
};

function help(it, camera) {
  if (camera?.kind === "browser" && sender.on) return faultNote(sender.fault);
  if (camera?.kind === "browser" && !(camera.pictured && !camera.trouble))
    return h("section.panel", h("h4", "Scan this with the phone"), phoneCode("camera"), h("p.soft", WARNING));
  if (camera?.kind !== "photos") return null;
  return h(
    "section.panel",
    h("h4", "Send a first photo"),
    photoPicker("Choose a photo on this computer", {}, it),
    it.base === "setup" && phoneCode("camera", "Take it with a phone"),
  );
}

function webcams(it) {
  const { cameras, unusable, camera_fault: fault } = it.view.finder;
  const none = !cameras.some(({ kind }) => kind === "source") && unusable.length === 0;
  const faults = new Set([!chosenCamera(it) && fault, ...unusable].filter(Boolean));
  return [
    none && h("p.soft", search.done ? "No webcam is plugged in." : "Looking for webcams…"),
    [...faults].map((text) => remark("warn", text)),
  ];
}

/** `goOnWithout` is given where there may be no camera at all. */
export function cameraChoices(it, goOnWithout) {
  const { cameras, declined } = it.view.finder;
  const camera = chosenCamera(it);
  const decline = async () => (await it.send("/camera", {})) && goOnWithout();
  const ways = [
    ["source", "A webcam", "Look for those plugged in", () => lookForCameras(it, true)],
    ["phone", "A phone", "Scan a code. Nothing to install", () => usePhone(it)],
    ["browser", "This browser", "Its camera, if a webcam fails", () => useThisBrowser(it)],
    ["stream", "A camera app", "Type its address", () => askForStream(it)],
    goOnWithout && ["photos", "Photos", "Take one after each move", () => it.send("/camera", { photos: true })],
    goOnWithout && ["none", "No camera", "Tap every move by hand", decline],
  ].filter(Boolean);
  const inBrowser = camera?.kind === "browser" && (sender.on ? "browser" : "phone");
  const now = declined ? "none" : inBrowser || camera?.kind;
  // Webcams stay off once another way is chosen: a browser cannot have one that inkref has open.
  const usesWebcam = !now || now === "source" || now === "stream";
  const mounted = () => {
    change(search, { asked: usesWebcam });
    if (usesWebcam) lookForCameras(it, Boolean(goOnWithout) && !hasCamera(it));
  };
  const pick = (picked) => {
    change(search, { asked: picked === "source" });
    ways.find(([name]) => name === picked)[3]();
  };
  return h(
    ".stack.camera-ways",
    { mounted },
    oneOf(
      "Kinds of camera",
      ways.map((way) => way.slice(0, 3)),
      now,
      pick,
    ),
    h(".advice-list", search.asked && webcams(it)),
    h(".cameras", h(".stack", { key: "help" }, help(it, camera)), cameras.map((each) => tile(it, each))),
  );
}
