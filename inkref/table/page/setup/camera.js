// Choosing a camera from its live picture, or doing without one.

import { h } from "../dom.js";
import { loadLinks, photoCode, photoPicker } from "../game/phones.js";
import { button, field, form, icon, oneOf, submit } from "../parts.js";
import { ask } from "../server.js";
import { attempt, change, openDialog, state } from "../state.js";
import { chosenCamera, draft } from "./draft.js";
import { preview } from "./preview.js";

const lookForCameras = () =>
  attempt(async () => {
    change(draft, await ask("setup/cameras", {}));
    // With one camera there is nothing to choose.
    if (draft.chosen === null && draft.cameras.length === 1) await choose({ id: draft.cameras[0].id });
    loadLinks();
  });

export const choose = (choice) =>
  attempt(async () => {
    const now = await ask("setup/camera", choice);
    change(draft, now.chosen === draft.chosen ? now : { ...now, corners: null, found: null, advice: null });
    change(state, { dialog: null, notice: null });
  });

function askForStream() {
  const address = h("input", {
    name: "stream",
    required: true,
    autofocus: true,
    autocomplete: "off",
    placeholder: "http://192.168.1.20:8080/video",
  });
  const note = "Camera apps for phones show an address like this. MJPEG and RTSP both work.";
  openDialog("A phone as a webcam", () =>
    form(
      (data) => choose({ stream: data.get("stream") }),
      field("The stream’s address", address, note),
      submit("Connect"),
    ),
  );
}

const tile = (camera) =>
  button(
    [preview(camera), h("b", camera.id === draft.chosen && icon("tick"), camera.name)],
    () => choose({ id: camera.id }),
    {
      key: camera.id,
      class: "camera",
      "aria-pressed": camera.id === draft.chosen,
      "aria-label": camera.name,
    },
  );

const photoHelp = () =>
  h(
    "section.panel",
    h("h4", "Send a photo of the whole board"),
    state.table.shared
      ? [h("p", "Scan this with the phone that will take them."), photoCode()]
      : h("p", "To send them straight from a phone, start with ", h("code", "inkref play --share"), "."),
    photoPicker("Choose a photo on this computer"),
  );

export function cameraStep(goOnWithout) {
  const { cameras } = draft;
  const others = [
    ["photos", "Photos", "Take one after each move"],
    ["stream", "A phone as a webcam", "With a camera app’s stream"],
    ["none", "No camera", "Tap every move by hand"],
  ];
  const use = async (kind) => {
    if (kind === "stream") askForStream();
    else if ((await choose({ photos: kind === "photos" })) && kind === "none") goOnWithout();
  };
  const aim =
    draft.choices.game === "draw"
      ? "It should see the whole board, with all four edges."
      : "It should look down on all the creatures, from as near as it can.";
  return h(
    "div",
    { key: "camera", mounted: lookForCameras },
    h("h1", "Choose a camera"),
    h("p.lead", cameras?.length === 0 ? "No camera is plugged in." : aim),
    h(
      ".cameras",
      cameras ? cameras.map(tile) : h("p.soft", "Looking for cameras…"),
      chosenCamera()?.photos && photoHelp(),
    ),
    h(".row.spread", h("h3", "No webcam?"), button("Look again", lookForCameras)),
    oneOf("Other ways", others, chosenCamera()?.photos && "photos", use),
  );
}
