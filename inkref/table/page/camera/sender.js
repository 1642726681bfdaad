// This browser's camera as the table's. A frame is taken only when the last has been answered, so none ever queues.

import { pause } from "../setup/remote.js";
import { change, slice } from "../state.js";

const KEY = "inkref-sending"; // so that the table's own page goes on sending after a reload
const QUALITY = 0.85;
const LONGEST_PX = 2560;
const ANSWER_MS = 8000;
const RETRY_MS = 1000;
// 4:3 is most phones' whole sensor, and most boards' shape. A camera gives the nearest size that it has.
const WANTED = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1440 }, resizeMode: "none" };
const FAULTS = {
  NotAllowedError: "The browser may not use the camera. Allow it in the site’s settings, beside the address.",
  NotFoundError: "The browser finds no camera.",
  NotReadableError: "Another app is using the camera. Close it.",
};

/** `link` is starting, sending, lost, unwanted (the table has no use for frames), or ended (a person must act). */
export const sender = slice("sender", { on: false, link: "starting", fault: null, aim: "", awake: false });

// Not in the page's own tree, so that no redraw interrupts it. iOS plays a video in place only if it is muted.
export const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
const canvas = document.createElement("canvas");
const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
let run = null;

const track = () => video.srcObject?.getVideoTracks()[0];

function tell(link, fault = null) {
  if (link !== sender.link || fault !== sender.fault) change(sender, { link, fault });
}

export async function keepAwake() {
  if (!sender.on || sender.awake) return;
  const lock = await navigator.wakeLock?.request("screen").catch(() => null); // some browsers want a tap first
  if (!lock) return;
  change(sender, { awake: true });
  lock.onrelease = () => change(sender, { awake: false });
}

/** Null while the picture is frozen, as it is when a phone sleeps: the table would take that for a still board. */
async function nextFrame() {
  if (track()?.readyState !== "live") video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
  if (video.paused) await video.play().catch(() => null);
  if (video.paused || track().muted || !video.videoWidth) return null;
  const shrink = Math.min(LONGEST_PX / Math.max(video.videoWidth, video.videoHeight), 1);
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * shrink));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false }).drawImage(video, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

async function post(frame, takeOver) {
  try {
    const options = { method: "POST", body: frame, signal: AbortSignal.timeout(ANSWER_MS) };
    const response = await fetch(`api/frame?sender=${id}&take_over=${takeOver}`, options);
    return { status: response.status, ...(await response.json()) };
  } catch {
    return { status: 0 };
  }
}

async function send(own, stopWhenUnwanted) {
  for (let takeOver = true; run === own; ) {
    let frame;
    try {
      frame = await nextFrame();
    } catch (error) {
      tell("lost", FAULTS[error.name] ?? "The camera could not be started.");
      if (error.name === "NotAllowedError" && !document.hidden) return end(sender.fault);
    }
    const { status, error, aim } = frame && run === own ? await post(frame, takeOver) : {};
    if (run !== own) break;
    if (status === 200) {
      takeOver = false;
      if (aim !== sender.aim) change(sender, { aim });
      tell("sending");
      continue;
    }
    if (status === 403 || status === 409) return end(error);
    if (status === 404 && stopWhenUnwanted) return stopSending();
    if (status === 404) tell("unwanted", error);
    else if (status !== undefined) tell("lost", error ?? "The table does not answer. Trying again…");
    await pause(frame ? RETRY_MS : RETRY_MS / 10);
  }
  return run || releaseCamera();
}

function releaseCamera() {
  track()?.stop();
  video.srcObject = null;
}

function end(fault) {
  stopSending();
  tell("ended", fault);
}

export function stopSending() {
  run = null;
  sessionStorage.removeItem(KEY);
  releaseCamera();
  change(sender, { on: false, fault: null });
}

/** The table's own page gives the camera up when nothing uses it. A phone's waits to be wanted again. */
export function startSending({ stopWhenUnwanted = true } = {}) {
  if (run) return;
  sessionStorage.setItem(KEY, "yes");
  change(sender, { on: true, link: "starting", fault: null });
  send((run = {}), stopWhenUnwanted);
  keepAwake();
}

export const resumeSending = () => sessionStorage.getItem(KEY) && isSecureContext && startSending();

document.addEventListener("visibilitychange", keepAwake);
addEventListener("click", keepAwake);
