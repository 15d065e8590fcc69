// What surrounds every page of the review: progress, saving, language, theme and warnings.
import { openDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { recall, remember } from "./storage.js";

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
    if (recall(THEME)) app.root.dataset.theme = recall(THEME);
  }

  drawHeader() {
    const { text, root, plan } = this.app;
    const choice = ([code, { messages }]) =>
      h("option", { value: code, lang: code, selected: code === text.code }, messages.language);
    const onchange = (event) => this.app.changeLanguage(event.target.value);
    root.lang = text.code;
    fill(
      this.header,
      this.progress,
      plan?.simulated && h("span", { class: "tag" }, text.say("simulated")),
      this.saving,
      button(text.say("guide"), () => this.app.openGuide(), { key: "?" }),
      h("select", { "aria-label": text.say("choose_language"), onchange }, Object.entries(text.languages).map(choice)),
      button("◐", () => this.#switchTheme(), { "aria-label": text.say("theme"), title: text.say("theme") }),
    );
    this.drawSaving();
  }

  drawProgress(round, pace) {
    if (!round?.session.screen) return fill(this.progress);
    const { session, text } = round;
    const { image, imageIndex, place } = session.screen;
    const [done, total] = [session.doneCount, session.screens.length];
    const where = { image: imageIndex + 1, images: session.images.length, screen: place + 1, screens: image.screens.length };
    const minutes = !round.practice && pace.minutesFor(total - done);
    fill(
      this.progress,
      h("strong", {}, text.say(round.practice ? "practice_where" : round.form === "rating" ? "rating_where" : "where", where)),
      h("progress", { value: done, max: total, "aria-label": text.say("progress") }),
      minutes > 0 && h("span", {}, text.say("time_left", { minutes })),
    );
  }

  drawSaving() {
    const { outbox, text } = this.app;
    const count = outbox.waiting.length;
    const { refusal } = outbox;
    const state = !count ? "saved" : refusal ? "refused" : outbox.stalled ? "waiting" : "saving";
    this.saving.dataset.state = state;
    fill(this.saving, text.say(`state_${state}`, { count }));
    const cause = state === "refused" ? `refused_${refusal}` : state === "waiting" && "unreachable";
    const warning = cause ? `${text.say(cause)} ${text.say(outbox.fragile ? "keep_tab_open" : "kept_here")}` : "";
    if (warning === this.shownWarning) return;
    this.shownWarning = warning;
    fill(this.warning, warning && [h("p", {}, warning), button(text.say("show_kept"), () => keptDialog(this.app))]);
  }

  showConflict(onLook) {
    const { say } = this.app.text;
    const dismiss = () => {
      fill(this.conflict);
      this.app.round?.takeFocus();
    };
    const look = () => {
      dismiss();
      onLook();
    };
    fill(this.conflict, h("p", {}, say("conflict")), button(say("look"), look), button(say("close"), dismiss));
  }

  showHint(words, tone) {
    this.hint.dataset.tone = tone;
    fill(this.hint, words);
  }

  #switchTheme() {
    const { dataset } = this.app.root;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    remember(THEME, dataset.theme);
    this.app.round?.takeFocus();
  }
}

function keptDialog(app) {
  const { say } = app.text;
  const entries = app.outbox.waiting;
  const line = ({ image, about, answer, text }) =>
    h("li", {}, [say("image_number", { number: image }), about, say(`answer_${answer ?? "withdrawn"}`), text].filter(Boolean).join(" · "));
  const href = URL.createObjectURL(new Blob([JSON.stringify(entries, null, 2)], { type: "application/json" }));
  const download = h("a", { class: "button", href, download: "unsent-answers.json" }, say("download"));
  const list = h("ol", { "data-testid": "vvb-kept" }, entries.map(line));
  openDialog(app, say("show_kept"), [h("p", {}, say("kept_help")), download, list], { wide: true });
}
