// What surrounds every page of the review: progress, saving, language, theme and warnings.
import { phoneLayout } from "./device.js";
import { openDialog } from "./dialogs.js";
import { button, fill, h, once } from "./dom.js";
import { lasting } from "./storage.js";

const THEME = "vvb/theme";

export class Chrome {
  constructor(app) {
    this.app = app;
    this.header = h("header");
    this.progress = h("div", { class: "progress" });
    this.saving = h("span", { class: "saving", "data-testid": "vvb-saving" });
    this.warning = h("div", { class: "warning", role: "alert" });
    this.conflict = h("div", { class: "warning", role: "alert" });
    this.hint = h("p", { class: "hint", role: "status", "data-testid": "vvb-hint" });
    const onchange = async ({ target }) => {
      if (target.files.length) await app.loadAnswers(target.files[0]);
      target.value = ""; // So that choosing the same file again is a change too.
    };
    this.filePicker = app.source.isPack && h("input", { type: "file", hidden: true, "data-testid": "vvb-load", onchange });
    if (lasting.recall(THEME)) app.root.dataset.theme = lasting.recall(THEME);
  }

  drawHeader() {
    const { app } = this;
    const { text, source, plan } = app;
    const save = () => {
      app.saveAnswers();
      app.round?.takeFocus();
    };
    const canSave = source.isPack && (app.start || app.journal.size || plan.history.length);
    text.label(app.root);
    fill(
      this.header,
      this.progress,
      plan?.simulated && h("span", { class: "tag" }, text.say("simulated")),
      this.saving,
      Boolean(canSave) && button(text.say("save_answers"), once(save), { class: "save", "data-testid": "vvb-download" }),
      phoneLayout()
        ? button("☰", () => this.#openMenu(), { "aria-label": text.say("menu"), "data-testid": "vvb-menu" })
        : this.#generalTools(),
    );
    this.drawSaving();
  }

  /** `before` is called ahead of what each one does. */
  #generalTools(before = () => {}) {
    const { app } = this;
    const { say } = app.text;
    const then = (action) => () => {
      before();
      action();
    };
    const theme = { "aria-label": say("theme"), title: say("theme") };
    return [
      app.source.isPack && app.start && button(say("load_answers"), then(() => this.filePicker.click())),
      button(say("guide"), then(() => app.openGuide()), { key: "?" }),
      app.text.chooser(then(() => app.redraw())),
      button(phoneLayout() ? say("theme") : "◐", then(() => this.#switchTheme()), theme),
    ];
  }

  #openMenu() {
    const { app } = this;
    const close = () => dialog.close();
    const tools = [app.round?.session.screen && app.round.toolButtons(close), this.#generalTools(close)];
    const dialog = openDialog(app, app.text.say("menu"), h("div", { class: "menu" }, tools));
  }

  drawProgress(round, pace) {
    // Someone who cannot read the welcome would not know to look for their language in the menu.
    if (!round?.session.screen) return fill(this.progress, phoneLayout() && this.app.text.chooser(() => this.app.redraw()));
    const { session, text } = round;
    const { image, imageIndex, place } = session.screen;
    const [done, total] = [session.doneCount, session.screens.length];
    const short = phoneLayout() ? "_short" : "";
    const where = { image: imageIndex + 1, images: session.images.length, screen: place + 1, screens: image.screens.length };
    const minutes = !round.practice && pace.minutesFor(total - done);
    const isOneScreenEach = total === session.images.length;
    const position = round.practice ? `practice_where${short}` : isOneScreenEach || short ? "image_where" : "where";
    fill(
      this.progress,
      h("strong", {}, text.say(position, where)),
      h("progress", { value: done, max: total, "aria-label": text.say("progress") }),
      minutes > 0 && h("span", {}, text.say("time_left", { minutes })),
    );
  }

  drawSaving() {
    const { journal, text, source } = this.app;
    const { state, warning } = source.isPack ? packState(journal) : linkState(journal);
    this.saving.dataset.state = state;
    fill(this.saving, state !== "empty" && text.say(`state_${state}`, { count: journal.pending }));
    const words = warning.map((key) => text.say(key)).join(" ");
    if (words === this.shownWarning) return;
    this.shownWarning = words;
    const list = !source.isPack && button(text.say("show_kept"), () => keptDialog(this.app));
    fill(this.warning, words && [h("p", {}, words), list]);
  }

  showConflict(message, onLook) {
    const { say } = this.app.text;
    const dismiss = () => {
      fill(this.conflict);
      this.app.round?.takeFocus();
    };
    const look = () => {
      dismiss();
      onLook();
    };
    fill(this.conflict, h("p", {}, say(message)), button(say("look"), look), button(say("close"), dismiss));
  }

  showHint(words, tone) {
    this.hint.dataset.tone = tone;
    fill(this.hint, words);
  }

  #switchTheme() {
    const { dataset } = this.app.root;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    lasting.remember(THEME, dataset.theme);
    this.app.round?.takeFocus();
  }
}

function linkState({ pending, refusal, stalled, fragile }) {
  const state = !pending ? "saved" : refusal ? "refused" : stalled ? "waiting" : "saving";
  const cause = { refused: `refused_${refusal}`, waiting: "unreachable" }[state];
  return { state, warning: cause ? [cause, fragile ? "keep_tab_open" : "kept_here"] : [] };
}

function packState({ size, pending, fragile }) {
  return { state: pending ? "unfiled" : size ? "filed" : "empty", warning: fragile ? ["pack_fragile"] : [] };
}

function keptDialog(app) {
  const { say } = app.text;
  const entries = app.journal.entries;
  const line = ({ image, about, answer, text }) =>
    h("li", {}, [say("image_number", { number: image }), about, say(`answer_${answer ?? "withdrawn"}`), text].filter(Boolean).join(" · "));
  const download = button(say("download"), once(() => app.saveAnswers()), { "data-testid": "vvb-download" });
  const list = h("ol", { "data-testid": "vvb-kept" }, entries.map(line));
  openDialog(app, say("show_kept"), [h("p", {}, say("kept_help")), download, list], { size: "wide" });
}
