// A ruler's length between two marks: to check the scale, to correct it, or as the only scale there is.

import { h } from "../dom.js";
import { button, cm, field, margin, primary, remark } from "../parts.js";
import { ask, Refused } from "../server.js";
import { change, slice } from "../state.js";
import { handle, HANDLE_PX, outlines, shareOfPicture } from "./handles.js";
import { describe } from "./scale.js";

const MOST_LENGTHS = 8;
const FIRST_ENDS = [
  [0.35, 0.5],
  [0.65, 0.5],
];

export const ruler = slice("ruler", { checking: false, ends: null, dragging: false, text: "", answer: null });

export const showRuler = (checking) => change(ruler, { checking, ends: null, text: "", answer: null });

function ruled() {
  return { ends: ruler.ends, pointer: shareOfPicture(HANDLE_PX), ruler: ruler.text };
}

/** Marks that were placed on one `photo` mean nothing on the next. */
export function rulerMarks(photo) {
  const ends = ruler.ends ?? FIRST_ENDS;
  const move = (nth) => (to) => change(ruler, { ends: ends.with(nth, to), dragging: true });
  const drop = () => change(ruler, { dragging: false });
  return [
    h("span", { key: photo, mounted: () => change(ruler, { ends: null }) }),
    outlines([ends], "ruled"),
    ends.map((at, nth) => handle(nth ? "The second mark" : "The first mark", at, move(nth), drop)),
  ];
}

/** An answer is shown only beside the marks, the length and the board that it was given for. */
function verdict(it) {
  const { measured } = it.view.finder.found;
  const question = measured && ruler.ends && !ruler.dragging && JSON.stringify([ruler.ends, ruler.text, measured]);
  const check = async () => {
    const answer = await ask(`${it.base}/ruler`, ruled()).catch((error) => {
      if (error instanceof Refused) return { fault: error.message };
      throw error;
    });
    change(ruler, { answer: { ...ruler.answer, [question]: answer } });
  };
  const answer = question && ruler.answer?.[question];
  return h(".verdict", { role: "status" }, question && h("div", { key: question, mounted: check }, answer && told(answer)));
}

function told({ fault, cm: seen, margin_cm: doubt, ruler_cm: read, agrees }) {
  if (fault) return remark("warn", fault);
  const camera = `The camera says ${seen.toFixed(1)} ${margin(doubt)} cm`;
  if (agrees === null) return h("p", `${camera}.`);
  const both = `${camera} and the ruler ${cm(read)}.`;
  return agrees ? remark("good", `${both} They agree.`) : remark("warn", `${both} They do not agree.`);
}

export function rulerPanel(it) {
  const { lengths } = it.view.finder.scale;
  const apply = async () => (await describe(it, { lengths: [...lengths, ruled()].slice(-MOST_LENGTHS) })) && showRuler(false);
  const input = h("input", {
    value: ruler.text,
    placeholder: "30 cm",
    maxlength: 60,
    autocomplete: "off",
    oninput: (event) => change(ruler, { text: event.target.value }),
  });
  return h(
    "section.panel",
    { "aria-label": "Ruler" },
    h("p", "Make two dots on the board, 30 cm or more apart, and drag the rings onto them."),
    field("What your ruler says", input),
    verdict(it),
    h(
      ".row",
      primary("Use the ruler’s length", apply, { disabled: !ruler.ends || !ruler.text.trim() }),
      ruler.checking && button("Done", () => showRuler(false)),
    ),
  );
}
