// What opens over a screen. While one is open, keys belong to it and answer nothing.
import { button, h } from "./dom.js";
import { lasting } from "./storage.js";
import { Zoom } from "./zoom.js";

const MAX_TEXT = 20_000;

export function openDialog(app, title, body, { size = "" } = {}) {
  app.dialog?.close();
  const dialog = h(
    "dialog",
    { class: size, "aria-label": title },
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

/** Only Save makes what was typed evidence. */
export function addDialog(round) {
  const { screen } = round.session;
  const { orientations } = round.text.guide.dimensions[screen.dimension];
  const fields = screen.rows.map((row) => [row.addition, orientations[row.orientation].name]);
  writingDialog(round, "add", "added", fields);
}

/** A note changes no answer, so it is stored however the dialog is left. */
export function noteDialog(round) {
  const field = [round.session.screen.note, round.text.say("your_note")];
  const { dialog, store } = writingDialog(round, "note", "noted", [field]);
  addEventListener("pagehide", store);
  dialog.addEventListener("close", () => {
    removeEventListener("pagehide", store);
    store();
  });
}

/** A text box whose words are there again next time, even after a reload, until they are taken. */
function draftBox({ app, session }, question) {
  const key = `vvb/draft/${app.source.reviewer}/${question}`;
  const oninput = () => lasting.remember(key, box.value);
  const box = h("textarea", { rows: 3, maxlength: MAX_TEXT, oninput }, lasting.recall(key) ?? session.textOf(question));
  const take = () => {
    lasting.remember(key, null);
    // Half of a character pair would make the server refuse the whole entry.
    return box.value.trim().replace(/\p{Surrogate}/gu, "\uFFFD") || null;
  };
  return { box, take };
}

function writingDialog(round, name, answer, fields) {
  const { session, text } = round;
  const drafts = fields.map(([question]) => draftBox(round, question));
  const store = () => {
    for (const [place, [question]] of fields.entries()) {
      const words = drafts[place].take();
      session.record(question, words && answer, words);
    }
    round.redraw();
  };
  const save = () => {
    dialog.close();
    store();
  };
  const dialog = openDialog(round.app, text.say(name), [
    h("p", {}, text.say(`${name}_help`)),
    fields.map(([, label], place) => h("label", {}, label, drafts[place].box)),
    button(text.say("save"), save, { class: "primary", key: "Enter" }),
  ]);
  dialog.addEventListener("keydown", (event) => {
    // An input method uses Enter to pick a word; Safari marks that only with keyCode 229.
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing || !event.target.matches("textarea")) return;
    event.preventDefault();
    save();
  });
  drafts[0].box.focus();
  return { dialog, store };
}

/** The picture over the whole screen, to be pinched and dragged. */
export function pictureDialog({ app, text, zoom: { content, fullUrl } }) {
  const zoom = new Zoom("vvb-full-picture");
  zoom.show(content.cloneNode(), fullUrl);
  openDialog(app, text.say("picture"), zoom.element, { size: "whole" });
}

export function flagDialog(round) {
  const { session, text } = round;
  const why = draftBox(round, session.screen.image.flag);
  const flagAs = (answer) => () => {
    session.flag(answer, why.take());
    dialog.close();
    round.redraw();
  };
  const choices = ["broken", "disturbing"].map((answer) => button(text.say(`flag_${answer}`), flagAs(answer)));
  const dialog = openDialog(round.app, text.say("flag"), [
    h("p", {}, text.say("flag_help")),
    h("label", {}, text.say("flag_why"), why.box),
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
  const dialog = openDialog(app, text.say("screens"), list, { size: "wide" });
  dialog.querySelector("[aria-current]")?.focus();
}
