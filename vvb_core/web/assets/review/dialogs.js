// What opens over a screen. While one is open, keys belong to it and answer nothing.
import { button, h } from "./dom.js";

const MAX_TEXT = 20_000;

// Half of a character pair would make the server refuse the whole entry.
function typedIn(box) {
  return box.value.trim().replace(/\p{Surrogate}/gu, "\uFFFD") || null;
}

export function openDialog(app, title, body, { wide = false } = {}) {
  app.dialog?.close();
  const dialog = h(
    "dialog",
    { class: wide ? "wide" : "", "aria-label": title },
    h("div", { class: "title" }, h("h2", {}, title), button(app.text.say("close"), () => dialog.close(), { key: "Esc" })),
    body,
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    app.round?.takeFocus();
  });
  app.root.append(dialog);
  app.dialog = dialog;
  dialog.showModal();
  return dialog;
}

export function addDialog(round) {
  const { screen } = round.session;
  const { orientations } = round.text.guide.dimensions[screen.dimension];
  const fields = screen.rows.map((row) => [row.addition, orientations[row.orientation].name]);
  writingDialog(round, "add", "added", fields);
}

export function noteDialog(round) {
  writingDialog(round, "note", "noted", [[round.session.screen.note, round.text.say("your_note")]]);
}

// However the dialog is left, even by a reload, what was typed is kept.
function writingDialog(round, name, answer, fields) {
  const { session, text } = round;
  const boxes = fields.map(([id]) => h("textarea", { rows: 3, maxlength: MAX_TEXT }, session.textOf(id)));
  const keep = () =>
    fields.forEach(([id], place) => {
      const words = typedIn(boxes[place]);
      session.record(id, words && answer, words);
    });
  const dialog = openDialog(round.app, text.say(name), [
    h("p", {}, text.say(`${name}_help`)),
    fields.map(([, label], place) => h("label", {}, label, boxes[place])),
    button(text.say("save"), () => dialog.close(), { class: "primary", key: "Enter" }),
  ]);
  dialog.addEventListener("keydown", (event) => {
    // An input method uses Enter to pick a word; Safari marks that only with keyCode 229.
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing || !boxes.includes(event.target)) return;
    event.preventDefault();
    dialog.close();
  });
  addEventListener("pagehide", keep);
  round.drawnAt = Infinity;
  dialog.addEventListener("close", () => {
    removeEventListener("pagehide", keep);
    keep();
    round.redraw();
  });
  boxes[0].focus();
}

export function flagDialog(round) {
  const { session, text } = round;
  const why = h("textarea", { rows: 2, maxlength: MAX_TEXT });
  const flagAs = (answer) => () => {
    session.flag(answer, typedIn(why));
    dialog.close();
    round.redraw();
  };
  const choices = ["broken", "disturbing"].map((answer) => button(text.say(`flag_${answer}`), flagAs(answer)));
  const dialog = openDialog(round.app, text.say("flag"), [
    h("p", {}, text.say("flag_help")),
    h("label", {}, text.say("flag_why"), why),
    h("div", { class: "buttons" }, choices),
  ]);
  choices[0].focus();
}

export function screensDialog(round) {
  const { session, text, app } = round;
  const goTo = (screen) => () => {
    dialog.close();
    session.open(screen);
    round.redraw();
  };
  const rows = new Map();
  for (const screen of session.reachable) {
    const mark = session.isFlagged(screen) ? "⚑ " : session.isDone(screen) ? "✓ " : "";
    const label = mark + text.nameOf(screen);
    const link = button(label, goTo(screen), { "aria-current": screen === session.screen && "true" });
    rows.set(screen.imageIndex, [...(rows.get(screen.imageIndex) ?? []), link]);
  }
  const list = [...rows].map(([index, links]) => [
    h("h3", {}, [text.say("image_number", { number: index + 1 }), session.images[index].sentence].filter(Boolean).join(" · ")),
    h("div", { class: "buttons" }, links),
  ]);
  const dialog = openDialog(app, text.say("screens"), list, { wide: true });
  dialog.querySelector("[aria-current]")?.focus();
}
