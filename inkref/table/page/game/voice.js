// Speaks the calls, so that nobody has to watch the screen.

import { tool } from "../parts.js";
import { gameOf } from "../registry.js";
import { notify, redraw } from "../state.js";

const KEY = "inkref-voice";
const isOn = () => localStorage.getItem(KEY) === "on";

// Some browsers' voices run on their maker's servers, and nothing may leave the room.
const localVoice = () => {
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && voice.lang.startsWith("en"),
  );
  return (
    voices.find((voice) => voice.default) ?? voices.find((voice) => voice.lang === navigator.language) ?? voices[0]
  );
};
localVoice(); // the list is filled only once it has been asked for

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
