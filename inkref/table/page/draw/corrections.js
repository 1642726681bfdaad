// Putting the record right. These are for the table's screen, and each can be undone.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { openNames } from "../game/names.js";
import { button, field, form, primary, select, submit } from "../parts.js";
import { openDialog } from "../state.js";
import { nameOf, ownedName } from "./board.js";
import { cardNamed } from "./cards.js";
import { askForArea, askForDrawing } from "./focus.js";

const USUAL_CM = 5; // across, where no card says

// A dialog may stay open while the game moves on, so it taps with the game as it is by then.
const tap = (move) => liveGame().tap(move);

const owners = (game, value) =>
  field(
    "Owner",
    select(
      game.players.map(({ seat, name }) => [seat, name]),
      value,
      { name: "owner" },
    ),
  );

function objectCards(game, value, blank) {
  const names = game.table.cards
    .filter((card) => card.kind === "object")
    .map((card) => card.name)
    .sort();
  return field(
    "Card",
    select([...(blank ? [["", blank]] : []), ...names.map((name) => [name, name])], value, { name: "card" }),
  );
}

const number = (label, name, value, step = 1) =>
  field(label, h("input", { type: "number", name, value, min: 0, max: 999, step, required: true }));

/** Asks whose object it is and what it is, by its card or by its label. */
function askWhatItIs(game, title, owner, use) {
  const go = (data) => {
    const card = data.get("card") || { power: Number(data.get("power")), range_cm: Number(data.get("range")) };
    use(Number(data.get("owner")), card, cardNamed(game.table, card)?.size_cm ?? USUAL_CM);
  };
  const label = h(
    "details",
    h("summary", "With no card, give its label"),
    h(".row", number("Power", "power", 1), number("Range, cm", "range", 3, "any")),
  );
  openDialog(title, () =>
    form(go, h(".row", owners(game, owner), objectCards(game, "", "No card")), label, submit("Mark it on the board")),
  );
}

export function openCorrection(game, drawing) {
  const [target, name] = [drawing.id, nameOf(drawing)];
  const was = {
    owner: drawing.owner,
    power: drawing.power,
    range_cm: Number(drawing.range_cm.toFixed(2)),
    hit_points: drawing.hit_points,
  };
  const save = (data) => {
    const changes = Object.entries(was).filter(([key, value]) => data.has(key) && Number(data.get(key)) !== value);
    const card = data.get("card") && data.get("card") !== drawing.card ? { card: data.get("card") } : {};
    tap({
      kind: "correct",
      target,
      ...Object.fromEntries(changes.map(([key]) => [key, Number(data.get(key))])),
      ...card,
    });
  };
  const outline = () =>
    askForArea(`Draw round the ${name}.`, drawing.size_cm ?? USUAL_CM, (area) =>
      tap({ kind: "correct", target, outline: area }),
    );
  const merge = () =>
    askForDrawing(`Tap the drawing that is really part of the ${name}.`, (other) =>
      tap({ kind: "merge", target, other }),
    );
  const split = () =>
    askWhatItIs(game, "What is the other part?", drawing.owner, (owner, card, across) =>
      askForArea("Draw round the part that is another object.", across, (area) =>
        tap({ kind: "split", target, area, card, owner }),
      ),
    );
  const isObject = !drawing.territory;
  openDialog(`Correct ${ownedName(game, drawing)}`, () => [
    form(
      save,
      isObject &&
        h(".row", owners(game, drawing.owner), objectCards(game, drawing.card ?? "", !drawing.card && "Not known")),
      h(
        ".row",
        number("Power", "power", was.power),
        isObject && number("Range, cm", "range_cm", was.range_cm, "any"),
        game.table.options.hit_points && number("Hit points", "hit_points", was.hit_points),
      ),
      submit("Save"),
    ),
    h("h3", "Or its ink"),
    h(
      ".row",
      button("Outline again", outline),
      button("Merge", merge),
      button("Split", split),
      isObject && button("Remove", () => tap({ kind: "remove_object", target })),
    ),
  ]);
}

export function menu(game) {
  const { table } = game;
  if (!table.begun) return null;
  const add = () =>
    askWhatItIs(game, "Add an object", table.turn.seat, (owner, card, across) =>
      askForArea("Tap where the object is, or draw round it.", across, (outline) =>
        tap({ kind: "add_object", owner, card, outline }),
      ),
    );
  const leavers = game.players.filter(({ seat }) => !table.out.includes(seat) && (game.isTable || seat === game.seat));
  const resign = () =>
    openDialog("Resign?", () =>
      h(
        ".menu",
        leavers.map(({ seat, name }) => primary(`${name} resigns`, () => tap({ kind: "resign", seat }))),
      ),
    );
  return [
    game.isTable && button("Add an object that was missed", add),
    button("Change a name", () => openNames(game)),
    !table.outcome && button("Resign", resign),
  ];
}
