// Letting phones in from the page, their code, and what to try when a phone cannot open it.

import { code } from "../code.js";
import { h } from "../dom.js";
import { button, field, icon, select } from "../parts.js";
import { ask } from "../server.js";
import { attempt, slice, state } from "../state.js";

export const sharing = slice("sharing", { links: null });

export const share = (address) => attempt(async () => (sharing.links = await ask("setup/share", { address })));

function troubleshooting({ address, networks }) {
  const options = networks.map((each) => [each.address, `${each.address} (${each.adapter})`]);
  return h(
    "details",
    h("summary", "The phone cannot open it?"),
    h(
      "ol",
      h("li", "Put the phone on the same Wi-Fi as this computer, and switch off any VPN."),
      h("li", "If this computer’s firewall asks, allow Python. On Windows, mark the network as private."),
      h("li", "Guest Wi-Fi often keeps devices apart. Put this computer on the phone’s hotspot instead."),
    ),
    options.length > 1 &&
      field("This computer’s address", select(options, address, { onchange: (event) => share(event.target.value) })),
    button("Look for the network again", () => share(networks.length > 1 ? address : undefined)),
  );
}

/** `opens` is "camera" or "measure". Until the host asks, nothing listens on the network. */
export function phoneCode(opens, label = "Show the code") {
  if (!state.table.shared) return h(".row", button([icon("phone"), label], () => share()));
  const { links } = sharing;
  return h(
    ".stack.phone-code",
    { mounted: () => share() },
    links && [code(links[opens], opens === "camera" ? "the camera" : "measuring"), troubleshooting(links)],
  );
}
