// "Just measure": a picture, a scale, two taps. It needs no game.

import { h } from "../dom.js";
import { brand, button, icon, primary, remark } from "../parts.js";
import { anotherPhoto, boardControls, boardPicture, keepLooking } from "../setup/board.js";
import { cameraChoices } from "../setup/camera.js";
import { photoPicker } from "../setup/photos.js";
import { chosenCamera, remote } from "../setup/remote.js";
import { ruler } from "../setup/ruler.js";
import { phoneCode } from "../setup/sharing.js";
import { attempt, change, go, slice, state } from "../state.js";
import { forget, measuredBoard, read, shown, spanPanel } from "./span.js";

const KEY = "inkref-measure";

// Each tab has a measurement of its own, which a reload comes back to.
if (!sessionStorage.getItem(KEY)) sessionStorage.setItem(KEY, crypto.getRandomValues(new Uint32Array(3)).join("-"));
const gauge = remote("gauge", `measure/${sessionStorage.getItem(KEY)}`);
const screen = slice("measure", { choosing: false, adjusting: false, hurried: false, takes: 0, failed: false });

const atTable = () => state.table.role === "table";

function pictureStep() {
  const camera = chosenCamera(gauge);
  const use = () => change(screen, { choosing: false });
  const capture = matchMedia("(pointer: coarse)").matches;
  const how = h(
    ".stack",
    h("h2", "Who is in range?"),
    h(
      "ol.how",
      h("li", "Put a playing card, a sheet of paper or sticky notes on the board, unless you know its size."),
      h("li", "Take one picture of it all, as square on as you can."),
      h("li", "Tap two drawings, or any two points."),
    ),
    h(
      ".row",
      capture && photoPicker([icon("camera"), "Take a photo"], { capture: "environment", class: "primary" }, gauge),
      photoPicker("Choose a photo", { class: !capture && "primary" }, gauge),
      camera?.pictured && !camera.trouble && button(`Go on with ${camera.name}`, use),
    ),
    atTable() && [h("h3", "Or use a live camera"), cameraChoices(gauge)],
  );
  const onPhone = atTable() && h("section.panel", h("h4", "Or do it all on a phone"), phoneCode("measure"));
  return h(".beside", { key: "picture" }, how, h("div", onPhone));
}

/** The board is read afresh whenever it is found anew. */
function reader({ found, chosen }) {
  const mounted = async () => {
    change(screen, { failed: false });
    change(screen, { failed: !(await attempt(() => read(gauge))) });
  };
  return h("span.unseen", { key: JSON.stringify([found.measured, chosen, screen.takes]), mounted });
}

function measureStep(camera) {
  const { finder } = gauge.view;
  const { measured, searching } = finder.found;
  const ready = Boolean(measured) && (!searching || screen.hurried) && !screen.adjusting && !ruler.checking;
  const reading = ready && shown.reading;
  // Not before a first tap, since the size may still be being typed.
  const settled = reading && shown.ends.length > 0 && !measured.may_be_outer;
  const warnings = reading ? reading.warnings.filter((it) => settled || !measured.warnings.includes(it)) : [];
  const toGame = async () => (await gauge.send("/to-game")) && go("setup");
  return h(
    ".beside",
    { key: "measure" },
    h("div", { key: Boolean(reading) }, reading ? h(".pinned", measuredBoard(gauge)) : boardPicture(gauge)),
    h(
      ".stack",
      ready ? reader(finder) : h("span.unseen", { key: "idle", mounted: forget }),
      reading ? spanPanel(gauge) : ready && !screen.failed && h("p.soft", "Reading the board…"),
      h(".advice-list", warnings.map((it) => remark("warn", it))),
      h(
        ".row",
        measured && !ready && !ruler.checking && primary("Measure", () => change(screen, { adjusting: false, hurried: true })),
        ready && !camera.photo && button("New picture", () => change(screen, { takes: screen.takes + 1 })),
        reading && anotherPhoto(gauge),
        reading && atTable() && button("Start a game on this board", toGame),
      ),
      h(
        "details.scale",
        { open: !settled },
        h("summary", { hidden: !reading }, "The scale and the camera"),
        boardControls(gauge, !ready, [
          ready && button("Adjust the outline", () => change(screen, { adjusting: true })),
          !reading && anotherPhoto(gauge),
          atTable() && button("Change the camera", () => change(screen, { choosing: true })),
        ]),
      ),
    ),
  );
}

function open(element) {
  gauge.keepFresh(element);
  keepLooking(gauge, element, () => !screen.choosing && !(screen.hurried && gauge.view.finder.found.measured));
}

export function measureScreen() {
  const camera = gauge.view && chosenCamera(gauge);
  // Choosing another camera, or sending a photo, is an answer to "Change the camera".
  const picked = h("span.unseen", { key: camera?.id, mounted: () => change(screen, { choosing: false, hurried: false }) });
  return h(
    ".sheet.setup",
    { key: "measure", mounted: open },
    h("header.bar", brand(atTable() ? "#home" : undefined), h("h1.title", "Just measure")),
    h("main", picked, gauge.view && (camera?.pictured && !screen.choosing ? measureStep(camera) : pictureStep())),
  );
}
