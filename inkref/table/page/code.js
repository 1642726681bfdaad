// A link as a QR code, for a phone to scan.

import { h } from "./dom.js";

const QUIET_ZONE = 4;

export function code(link, label) {
  const side = link.qr.length + 2 * QUIET_ZONE;
  const d = link.qr.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return h(
    "figure.code",
    h("svg", { viewBox, role: "img", "aria-label": `QR code for ${label}` }, h("path", { d })),
    h("figcaption", h("a", { href: link.url, target: "_blank", rel: "noreferrer" }, `Link for ${label}`)),
  );
}
