// The right-hand side of a screen: the two sets of cards, or the direct questions.
import { button, h } from "./dom.js";

const MARKS = { holds: "✓", yes: "✓", not_visible: "✕", no: "✕", not_warranted: "△", unsure: "?" };

/** `live` is false while the picture is on its way: then no question is in focus. */
export function drawQuestions(round, live) {
  const { session, text } = round;
  const { screen } = session;
  const card = text.guide.dimensions[screen.dimension];
  const sets = screen.rows[0].cells;
  const focusOf = (question) => focusAttributes(round, question, live);
  const names = screen.rows.map((row) => card.orientations[row.orientation].name);
  const lastQuestion = !screen.rows[0].addition
    ? "happy_with_answers"
    : screen.rows.length > 1
      ? "anything_missed"
      : "anything_missed_one";
  return [
    h("div", { class: "heading" }, h("h1", {}, card.name), h("p", {}, card.question)),
    screen.rows.map((row) => {
      const { name, meaning } = card.orientations[row.orientation];
      const drawCell = (cell, side) =>
        h(
          "div",
          { class: "cell" },
          sets.length > 1 && h("h3", {}, text.say("set", { number: side + 1 })),
          !cell.length && h("p", { class: "empty" }, text.say("no_cards")),
          cell.map((question) => h("div", focusOf(question), content(round, question, cell, name))),
        );
      return h(
        "section",
        { class: "row" },
        h("h2", {}, name),
        h("p", { class: "meaning" }, meaning),
        h("div", { class: "cells" }, row.cells.map(drawCell)),
        written(round, row.addition, "you_added"),
      );
    }),
    written(round, screen.note, "your_note"),
    h(
      "div",
      focusOf(screen.questions.at(-1)),
      h("p", {}, h("strong", { class: "values" }, names.join(" · ")), text.say(lastQuestion)),
      screen.rows[0].addition && button(text.say("add"), () => round.press("a"), { key: "A" }),
    ),
  ];
}

export function focusAttributes(round, question, live) {
  const inFocus = live && question === round.session.question;
  return {
    class: `question ${question.kind}${inFocus ? " in-focus" : ""}`,
    role: "group",
    tabindex: "-1",
    "aria-current": inFocus && "true",
    "data-testid": inFocus && "vvb-question",
    "data-kind": inFocus && question.kind,
    "data-question": inFocus && question.id,
    "data-answer": round.session.answerTo(question.id),
    onclick: () => round.focusOn(question),
  };
}

function content({ session, text }, question, cell, orientation) {
  const answer = session.answerTo(question.id);
  const prefix = question.kind === "cell" ? "cell" : "answer";
  return [
    question.kind === "orientation" && h("p", { class: "observation" }, text.say("supports", { orientation })),
    question.cards.map((card) =>
      h(
        "div",
        { class: "evidence", lang: "en" },
        h("p", { class: "observation" }, card.observation),
        h("p", { class: "interpretation" }, card.interpretation),
        card.verdicts && verdicts(text, card),
      ),
    ),
    answer && h("p", { class: "given" }, `${MARKS[answer]} ${text.say(`${prefix}_${answer}`)}`),
    !answer && session.isSettled(cell) && h("p", { class: "given" }, text.say("not_needed")),
  ];
}

function verdicts(text, card) {
  if (card.added_by.length) {
    return h("p", { class: "verdicts" }, text.say("added_by", { names: card.added_by.join(", ") }));
  }
  const column = ({ verifier, accepted, seen, reasoning }) =>
    h(
      "div",
      {},
      h("strong", {}, `${verifier}: ${accepted ? "✓" : "✕"} ${text.say(accepted ? "accepted" : "rejected")}`),
      h("p", {}, seen),
      h("p", {}, reasoning),
    );
  return h("div", { class: "verdicts" }, card.verdicts.map(column));
}

export function written({ session, text }, id, label) {
  const words = session.textOf(id);
  return words && h("p", { class: "written" }, h("strong", {}, text.say(label)), " ", words);
}
