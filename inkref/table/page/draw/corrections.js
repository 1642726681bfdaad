// Putting the record right. These are for the table's screen, and each can be undone.

import { h } from "../dom.js";
import { liveGame } from "../game/live.js";
import { openNames } from "../game/names.js";
import { openTap } from "../game/offers.js";
import { button, field, form, numberField, primary, remark, select, submit } from "../parts.js";
import { change, openDialog } from "../state.js";
import { nameOf, ownedName } from "./board.js";
import { cardNamed } from "./cards.js";
import { askForArea, askForDrawing } from "./focus.js";
import { labelFields, labelIn } from "./label.js";
import { openWild } from "./wild.js";

const USUAL_CM = 5; // across, where no card says

// A dialog may stay open while the game moves on, so it taps with the game as it is by then.
const tap = (move) => liveGame().tap(move);

export const mayCorrect = (game) => game.live && game.isTable && game.table.may_correct;

const owners = (game, value) =>
  field(
    "Owner",
    select(
      game.players.filter(({ seat }) => !game.table.out.includes(seat)).map(({ seat, name }) => [seat, name]),
      value,
      { name: "owner" },
    ),
  );

function objectCards(game, value, blank, onchange) {
  const names = game.table.cards
    .filter((card) => card.kind === "object")
    .map((card) => card.name)
    .sort();
  return field(
    "Card",
    select([...(blank ? [["", blank]] : []), ...names.map((name) => [name, name])], value, { name: "card", onchange }),
  );
}

/** Asks whose object it is and what it is, by its card or by its label. `use` also gets its size. */
function askWhatItIs(game, title, owner, use) {
  const go = (data) => {
    const what = { owner: Number(data.get("owner")), card: data.get("card") || labelIn(data) };
    const card = cardNamed(game.table, what.card);
    if (card?.wild) openWild(game.table, card, null, (wild) => use({ ...what, wild }, wild.size_cm));
    else use(what, card?.size_cm ?? USUAL_CM);
  };
  const label = h("details", h("summary", "With no card, give its label"), labelFields(1, 3));
  openDialog(title, () =>
    form(go, h(".row", owners(game, owner), objectCards(game, "", "No card")), label, submit("Mark it on the board")),
  );
}

/** What the drawing would have with another card: its modifiers stay, and so do its wounds. */
function numbersWith({ table }, drawing, name) {
  const modifiers = drawing.modifiers.filter(Boolean).map((each) => cardNamed(table, each));
  const total = (card, key) => modifiers.reduce((sum, each) => sum + each[key], card[key]);
  const [old, card] = [cardNamed(table, drawing.card), cardNamed(table, name)];
  if (card === old) return drawing;
  const wounds = old ? Math.max(total(old, "hit_points") - drawing.hit_points, 0) : 0;
  return {
    power: Math.max(total(card, "power"), 0),
    range_cm: Math.max(total(card, "range_cm"), 0),
    hit_points: Math.max(total(card, "hit_points") - wounds, 1),
  };
}

function isLastHope({ table }, drawing) {
  const own = table.drawings.filter((each) => each.owner === drawing.owner && !each.territory);
  const fresh = table.turn.round === 1 || table.turn.drawn === drawing.id;
  return table.options.victory === "last_object" && own.length === 1 && !drawing.territory && !fresh;
}

export function openCorrection(game, drawing) {
  const [target, name] = [drawing.id, nameOf(drawing)];
  const shown = { card: drawing.card ?? "" };
  const numbers = () => {
    const { power, range_cm: range, hit_points } = numbersWith(game, drawing, shown.card);
    return { owner: drawing.owner, power, range_cm: Number(range.toFixed(2)), hit_points };
  };
  // A new card resets the numbers, so then every one on the form is sent.
  const save = (data) => {
    const card = shown.card && shown.card !== drawing.card ? shown.card : null;
    const sent = Object.entries(numbers()).filter(
      ([key, value]) => data.has(key) && (Number(data.get(key)) !== value || (card && key !== "owner")),
    );
    tap({ kind: "correct", target, card, ...Object.fromEntries(sent.map(([key]) => [key, Number(data.get(key))])) });
  };
  const friends = game.table.drawings.filter(
    (each) => each.owner === drawing.owner && !each.territory && each !== drawing,
  );
  const outline = () =>
    askForArea(`Draw round the ${name}`, drawing.size_cm ?? USUAL_CM, (area) =>
      tap({ kind: "correct", target, outline: area }),
    );
  const merge = () =>
    askForDrawing(
      `Tap the drawing that is really part of the ${name}`,
      (other) => tap({ kind: "merge", target, other }),
      friends.map(({ id }) => id),
    );
  const split = () =>
    askWhatItIs(game, "What is the other part?", drawing.owner, (what, across) =>
      askForArea("Draw round the part that is another object", across, (area) =>
        tap({ kind: "split", target, area, ...what }),
      ),
    );
  // A wild card has no numbers of its own to fill the form with.
  const asWild = (card) =>
    openWild(game.table, cardNamed(game.table, card), card === drawing.card ? drawing.wild : null, (wild) =>
      tap({ kind: "correct", target, card, wild }),
    );
  const asCard = (card) =>
    card !== drawing.card && cardNamed(game.table, card)?.wild ? asWild(card) : change(shown, { card });
  const isObject = !drawing.territory;
  openDialog(`Correct ${ownedName(game, drawing)}`, () => [
    form(
      save,
      isObject &&
        h(
          ".row",
          owners(game, drawing.owner),
          objectCards(game, drawing.card ?? "", !drawing.card && "Not known", (event) => asCard(event.target.value)),
        ),
      h(
        ".row",
        { key: shown.card },
        numberField("Power", "power", numbers().power),
        isObject && numberField("Range, cm", "range_cm", numbers().range_cm, { step: "any" }),
        game.table.options.hit_points &&
          drawing.hit_points > 0 &&
          numberField("Hit points", "hit_points", numbers().hit_points, { min: 1 }),
      ),
      isLastHope(game, drawing) &&
        remark("warn", `This is ${game.players[drawing.owner].name}’s last object. Without it, they are out.`),
      h(".row", submit("Save"), drawing.wild && button("Name it again…", () => asWild(drawing.card))),
    ),
    h("h3", "Or its ink"),
    h(
      ".row",
      button("Outline again", outline),
      friends.length > 0 && button("Merge", merge),
      button("Split", split),
      isObject && button("Remove", () => tap({ kind: "remove_object", target })),
    ),
  ]);
}

export function menu(game) {
  const { table } = game;
  if (!table.begun) return null;
  const add = () =>
    askWhatItIs(game, "Add an object", table.turn.seat, (what, across) =>
      askForArea("Tap where the object is, or draw round it", across, (outline) =>
        tap({ kind: "add_object", outline, ...what }),
      ),
    );
  const leavers = game.players.filter(({ seat }) => openTap(game, "resign", { seat }));
  const resign = () =>
    openDialog("Resign?", () =>
      h(
        ".menu",
        leavers.map(({ seat, name }) => primary(`${name} resigns`, () => tap({ kind: "resign", seat }))),
      ),
    );
  return [
    mayCorrect(game) && button("Add an object that was missed", add),
    button("Change a name", () => openNames(game)),
    leavers.length > 0 && button("Resign", resign),
  ];
}
