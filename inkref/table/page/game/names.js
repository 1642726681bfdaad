// Changing a player's name. A seat may change only its own.

import { h } from "../dom.js";
import { form, submit } from "../parts.js";
import { openDialog } from "../state.js";
import { liveGame } from "./live.js";

export function openNames(game) {
  const row = ({ seat, name }) =>
    form(
      (data) => liveGame().tap({ kind: "renamed", seat, name: data.get("name") }),
      h(
        ".row",
        h("input", { name: "name", "aria-label": `Name for ${name}`, value: name, required: true, maxlength: 24 }),
        submit("Rename"),
      ),
    );
  openDialog("Names", () => game.players.filter(({ seat }) => game.isTable || seat === game.seat).map(row));
}
