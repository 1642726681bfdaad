// Pictures of a measured span: its two ends magnified, and the whole for saving.

import { h } from "../dom.js";
import { saveAs } from "../server.js";

const LENS_PX = 360;
const LENS_CM = 8;
const LINE = "#e0107a";

function drawSpan(pen, { from_cm: from, to_cm: to }, widthCm) {
  for (const [colour, width] of [
    ["#fff", 2.5 * widthCm],
    [LINE, widthCm],
  ]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.stroke(new Path2D(`M${from}L${to}`));
    for (const end of [from, to]) {
      pen.beginPath();
      pen.arc(...end, 4 * widthCm, 0, 2 * Math.PI);
      pen.stroke();
    }
  }
}

/** A box of the straightened board, magnified. `mark` draws on it, in centimetres. */
export function lens(picture, boardCm, [left, top, right, bottom], label, mark) {
  const zoom = LENS_PX / (right - left);
  const mounted = (canvas) => {
    const pen = canvas.getContext("2d");
    pen.setTransform(zoom, 0, 0, zoom, -zoom * left, -zoom * top);
    pen.drawImage(picture, 0, 0, ...boardCm);
    mark?.(pen);
  };
  const size = { width: LENS_PX, height: Math.round(zoom * (bottom - top)) };
  return h("canvas.magnified", { key: [left, top].join(), ...size, role: "img", "aria-label": label, mounted });
}

export function lenses(picture, boardCm, span) {
  const [left, right] = [span.from_cm, span.to_cm].sort(([a], [b]) => a - b);
  const around = (end, label) => {
    const box = [-LENS_CM / 2, LENS_CM / 2].flatMap((by) => end.map((at) => at + by));
    return lens(picture, boardCm, box, label, (pen) => drawSpan(pen, span, LENS_CM / 130));
  };
  return h(".lenses", { key: [left, right].join() }, around(left, "One end, magnified"), around(right, "The other, magnified"));
}

export function savePicture(picture, boardCm, span, lines) {
  const textPx = Math.round(picture.width / 42);
  const size = { width: picture.width, height: picture.height + textPx * (1.4 * lines.length + 0.8) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#131a26";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0);
  Object.assign(pen, { fillStyle: "#fff", font: `600 ${textPx}px system-ui, sans-serif` });
  lines.forEach((line, row) =>
    pen.fillText(line, textPx, picture.height + 1.4 * textPx * (row + 1), canvas.width - 2 * textPx),
  );
  pen.scale(picture.width / boardCm[0], picture.height / boardCm[1]);
  drawSpan(pen, span, boardCm[0] / 450);
  canvas.toBlob((jpeg) => saveAs(jpeg, "inkref-measurement.jpg"), "image/jpeg", 0.92);
}
