// Draw!: the board, and the panels beside it.

import { h } from "../dom.js";
import { named } from "../game/seats.js";
import { button, cm, iconButton, primary } from "../parts.js";
import { openAttack, verdicts } from "./attacks.js";
import { board, ownedName } from "./board.js";
import { openCorrection } from "./corrections.js";
import { disputePanel } from "./dispute.js";
import { focus, keepUp, letGo, pick } from "./focus.js";
import { openDeck } from "./hand.js";
import { seatingPanel } from "./seating.js";
import { moveButton, standingTask, turnPanel, waitingCard } from "./turn.js";

export { menu } from "./corrections.js";

export function standing({ table }, seat) {
  if (!table.begun) return "";
  const own = table.drawings.filter((each) => each.owner === seat && !each.territory);
  return table.out.includes(seat) ? "out" : `power ${own.reduce((sum, each) => sum + each.power, 0)}`;
}

export function moreAnswers(game, question) {
  if (question.topic !== "card") return null;
  if (!game.table.real_cards) return h("p.small", "Tap the card in the hand.");
  const guessed = question.choices.some(({ id }) => id.startsWith("card:"));
  return [button(guessed ? "Another card…" : "Name the card…", openDeck), h("p.small", "Or show it to the camera.")];
}

function chosenPanel(game, drawing) {
  const facts = [
    !drawing.territory && `Power ${drawing.power}, reach ${cm(drawing.range_cm)}.`,
    drawing.modifiers.length > 0 && ` With ${drawing.modifiers.map((name) => name ?? "a modifier").join(", ")}.`,
  ];
  return h(
    "section.panel.chosen",
    h(
      "header",
      h("h4", named({ ...game.players[drawing.owner], name: ownedName(game, drawing) })),
      iconButton("close", "Let go", letGo, { "aria-keyshortcuts": "Escape" }),
    ),
    h("p.soft", facts),
    h(
      "p",
      drawing.territory
        ? "Tap an object to see if it reaches here."
        : "Tap another drawing to see if this one reaches it.",
    ),
    h(".row", game.isTable && button("Correct", () => openCorrection(game, drawing)), moveButton(game, drawing)),
  );
}

function pickedPanel(game, drawings) {
  const [attacker, target] = focus.picked.map((id) => drawings.find((each) => each.id === id));
  if (!attacker) return null;
  if (!focus.dispute) return chosenPanel(game, attacker);
  const { prospect } = focus.dispute;
  const mayAttack = game.mayMove && prospect && attacker.owner === game.table.to_move && !game.table.fight;
  const attack =
    mayAttack &&
    h(
      ".row",
      (prospect.wins ? primary : button)(game.isTable ? "Attack, or overrule…" : "Attack…", () =>
        openAttack(game, attacker, target, prospect),
      ),
    );
  return disputePanel(game, attacker, target, focus.dispute, letGo, attack);
}

export function parts(game) {
  keepUp(game);
  const { table, view } = game;
  // Objects come last, so that one inside a territory can still be tapped.
  const drawings = table.begun
    ? [...table.drawings].sort((a, b) => b.territory - a.territory)
    : table.seats.map((seat, owner) => ({ id: `territory-${owner}`, owner, outline: seat.territory, territory: true }));
  const task = focus.task ?? (table.begun && standingTask(game));
  const job = {
    path: game.path,
    size: table.board_cm,
    touched: game.touched,
    tapped: (id) => table.begun && pick(game, id),
    ...task,
  };
  const marks = {
    picked: focus.picked,
    shot: focus.dispute?.shot,
    asked: [...view.questions.flatMap((each) => each.about), ...(table.missing ?? [])],
    verdicts: verdicts(game),
    roomCm: table.begun && (waitingCard(game)?.size_cm || null),
  };
  const tip = table.begun ? "Tap two drawings to settle a dispute. Drag to measure." : "Drag to measure.";
  const invitation =
    !game.live && table.begun && h("p.invitation", "Settle a dispute of your own: tap one drawing, and then another.");
  const prompt = task
    ? h(
        ".tip.task",
        { key: task.prompt, role: "status", mounted: (element) => element.scrollIntoView({ block: "nearest" }) },
        task.prompt,
        !task.standing && button("Cancel", letGo, { "aria-keyshortcuts": "Escape" }),
      )
    : h(".tip", tip);
  return {
    stage: [board(game, drawings, marks, focus.pointer, job), prompt],
    first: table.begun && (pickedPanel(game, drawings) ?? invitation),
    panel: table.begun ? turnPanel(game) : seatingPanel(game),
  };
}
