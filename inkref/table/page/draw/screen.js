// Draw!: the board, and the panels beside it.

import { h } from "../dom.js";
import { openTap } from "../game/offers.js";
import { named } from "../game/seats.js";
import { button, iconButton, plural } from "../parts.js";
import { attackButton, verdicts } from "./attacks.js";
import { board, nameOf, ownedName } from "./board.js";
import { chosenCard, nameWild, sizeOf, standingTask } from "./chosen.js";
import { mayCorrect, openCorrection } from "./corrections.js";
import { disputePanel } from "./dispute.js";
import { askForArea, focus, keepUp, letGo, pick } from "./focus.js";
import { openDeck } from "./hand.js";
import { magnified, openLabel } from "./label.js";
import { replayOnBoard } from "./replay.js";
import { legend, roomFor } from "./room.js";
import { seatingPanel } from "./seating.js";
import { turnPanel } from "./turn.js";
import { shapeOf } from "./shapes.js";

export { menu } from "./corrections.js";
export { advice } from "./turn.js";

export function standing({ table }, seat) {
  if (!table.begun) return "";
  const own = table.drawings.filter((each) => each.owner === seat && !each.territory);
  return table.out.includes(seat) ? "out" : `power ${own.reduce((sum, each) => sum + each.power, 0)}`;
}

export function moreAnswers(game, question) {
  const chosen = chosenCard(game);
  if (question.topic === "wild" && chosen && openTap(game, "choose_card", { card: chosen.card.name }))
    return button("Name it…", () => nameWild(game, chosen));
  if (question.topic !== "card") return null;
  if (!game.table.real_cards) return h("p.small", "Play the card from the hand.");
  const guessed = question.choices.some(({ id }) => id.startsWith("card:"));
  const isNew = !question.about.length; // and not more ink on an old drawing
  return [
    button(guessed ? "Another card…" : "Name the card…", openDeck),
    isNew && button("Type its label…", () => openLabel(game, question)),
    h("p.small", "Or show the card to the camera."),
    magnified(game, question.box_cm),
  ];
}

function moveButton(game, drawing) {
  const [seat, target, { box }] = [drawing.owner, drawing.id, shapeOf(drawing.outline)];
  const start = () =>
    askForArea(
      `Tap where the ${nameOf(drawing)} is now, or draw round it`,
      Math.max(box[2] - box[0], box[3] - box[1]),
      (outline) => game.tap({ kind: "move_object", seat, target, outline }),
      { pointed: (at) => game.tap({ kind: "move_to", seat, target, to_cm: at }) },
    );
  return game.live && game.mayMove && game.table.movable.includes(target) && button("Move", start);
}

function drawingPanel(game, drawing) {
  const facts = [
    !drawing.territory && `Power ${drawing.power}, range ${drawing.range}.`,
    game.table.options.hit_points && drawing.hit_points > 0 && `${plural(drawing.hit_points, "hit point")}.`,
    drawing.modifiers.length > 0 && `Modifiers: ${drawing.modifiers.map((name) => name ?? "not known").join(", ")}`,
  ];
  return h(
    "section.panel.chosen",
    h(
      "header",
      h("h4", named({ ...game.players[drawing.owner], name: ownedName(game, drawing) })),
      iconButton("close", "Let go", letGo, { "aria-keyshortcuts": "Escape" }),
    ),
    h("p.soft", facts.filter(Boolean).join(" ")),
    drawing.lines.map((line) => h("p", line)),
    h(
      "p",
      `Tap ${drawing.territory ? "an object to see if this is in its range" : "another drawing to see if it is in range"}.`,
    ),
    h(
      ".row",
      attackButton(game, drawing),
      moveButton(game, drawing),
      mayCorrect(game) && button("Correct", () => openCorrection(game, drawing)),
    ),
  );
}

function pickedPanel(game, drawings) {
  const [attacker, target] = focus.picked.map((id) => drawings.find((each) => each.id === id));
  if (!attacker) return null;
  return focus.dispute ? disputePanel(game, attacker, target, focus.dispute, letGo) : drawingPanel(game, attacker);
}

export function parts(game) {
  keepUp(game);
  const { table, view } = game;
  // Objects come last, so that one inside a territory can still be tapped.
  const drawings = table.begun
    ? [...table.drawings].sort((a, b) => b.territory - a.territory)
    : table.seats.map((seat, owner) => ({ id: `territory-${owner}`, owner, outline: seat.territory, territory: true }));
  const chosen = chosenCard(game);
  const room = roomFor(game, chosen);
  const task = focus.task ?? standingTask(game, room);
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
    asked: [...view.questions.flatMap((each) => each.about), ...(table.missing ?? []), ...(task?.among ?? [])],
    verdicts: verdicts(game),
    roomCm: (chosen && sizeOf(chosen)) || null,
    placing: chosen?.card.kind === "object",
    room,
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
    : !room && h(".tip", tip);
  return {
    stage: [
      board(game, drawings, marks, focus.pointer, job, replayOnBoard(game)),
      h(".under-board", !game.display && prompt, room && legend(game, room)),
    ],
    first: table.begun && (pickedPanel(game, drawings) ?? invitation),
    panel: table.begun ? turnPanel(game) : seatingPanel(game),
  };
}
