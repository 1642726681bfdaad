// Speaks the calls, so that nobody has to watch the screen.

import { tool } from "../parts.js";
import { gameOf } from "../registry.js";
import { notify, redraw } from "../state.js";

const KEY = "inkref-voice";
const isOn = () => localStorage.getItem(KEY) === "on";

// Safari may list these first: Albert, Bad News, Bubbles and Apple's other joke and antique voices.
const NOVELTY = /^com\.apple\.(speech\.synthesis|eloquence)\./;

const merit = (voice) => 4 * !NOVELTY.test(voice.voiceURI) + 2 * Boolean(voice.default) + (voice.lang === navigator.language);

// Some browsers' voices run on their maker's servers, and nothing may leave the room.
const localVoice = () =>
  (window.speechSynthesis?.getVoices() ?? [])
    .filter((voice) => voice.localService && voice.lang.startsWith("en"))
    .sort((a, b) => merit(b) - merit(a))[0];
localVoice(); // the list is filled only once it has been asked for

// After a reload Safari stays silent until something has been spoken from a tap, even nothing.
addEventListener("click", () => speak([""]), { once: true, capture: true });

export function speak(sentences, view) {
  const voice = isOn() && localVoice();
  if (!voice || !sentences.length) return;
  if (speechSynthesis.pending) speechSynthesis.cancel(); // old calls are no use once play has moved on
  const text = sentences.join(" ");
  const words = view ? gameOf(view.game).spoken(text, view) : text;
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang }));
}

function toggle() {
  if (!isOn() && !localVoice())
    return notify("This browser has no English voice of its own. Add one in the system's speech settings.");
  localStorage.setItem(KEY, isOn() ? "off" : "on");
  if (isOn()) speak(["I will speak the calls."]);
  else window.speechSynthesis?.cancel();
  redraw();
}

export const voiceButton = () => tool(isOn() ? "voice" : "mute", "Voice", toggle, { "aria-pressed": isOn() });
