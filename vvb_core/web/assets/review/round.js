// One pass through screens, real or practice: draws them, and turns keys and clicks into answers.
import { addDialog, flagDialog, noteDialog, screensDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { ANSWER_KEYS } from "./keys.js";
import { Pictures } from "./pictures.js";
import { drawQuestions } from "./questions.js";
import { drawRatings, photosDialog } from "./rating.js";
import { Zoom } from "./zoom.js";

const DOUBLE_TAP_MS = 300;
const PAN = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

const keysOf = (image) => [image.key, ...(image.photos ?? [])];

export class Round {
  /** When the question in focus was drawn; Infinity while it has not been. */
  drawnAt = Infinity;
  #frame = null;
  #lastTap = -Infinity;

  constructor(app, session, { pictureUrl, onEnd, practice = false }) {
    Object.assign(this, { app, session, pictureUrl, onEnd, practice, text: app.text, form: app.plan.form });
    const photos = new Set(session.images.flatMap((image) => image.photos ?? []));
    const urlOf = (key) => pictureUrl(key, photos.has(key) ? "thumbnail" : "screen");
    this.pictures = new Pictures(session.images.map(keysOf), urlOf, (key) => {
      if (session.screen && keysOf(session.screen.image).includes(key)) this.redraw();
    });
    this.pictures.lookFrom(session.screen?.imageIndex ?? 0);
    this.zoom = new Zoom();
    this.sentence = h("p", { class: "sentence", lang: "en" });
    this.tools = h("div", { class: "tools" });
    this.panel = h("div", { class: `panel${app.plan.audit ? " audit" : ""}`, tabindex: "0" });
    this.choices = h("div", { class: "choices" });
    this.element = h(
      "main",
      { class: "screen", "data-practice": practice },
      h("div", { class: "picture" }, this.sentence, this.zoom.element, this.tools),
      this.panel,
      this.choices,
    );
  }

  /** From now until the next frame no key counts, so none can land on a question unseen. */
  redraw() {
    this.drawnAt = Infinity;
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (this.app.round !== this) return;
      if (this.session.screen) this.#draw();
      else this.onEnd();
    });
  }

  /** Returns whether the key is one of the screen's. `at` is when it was pressed. */
  press(key, at = performance.now()) {
    const { session, zoom } = this;
    if (key === "u") return this.#then(() => session.undo());
    if (key === "ArrowLeft") return this.#then(() => session.stepScreen(-1));
    if (!session.screen) return false;
    if (/^[1-5]$|^Enter$/.test(key)) {
      if (at >= this.drawnAt) this.#answer(key);
      else this.app.hint("not_drawn");
      return true;
    }
    const actions = {
      ArrowRight: () => this.#then(() => session.stepScreen(1)),
      ArrowUp: () => this.#then(() => session.stepQuestion(-1)),
      ArrowDown: () => this.#then(() => session.stepQuestion(1)),
      z: () => zoom.toggle(),
      "+": () => zoom.step(1),
      "-": () => zoom.step(-1),
      ...(!this.practice && { n: () => noteDialog(this), f: () => flagDialog(this), s: () => screensDialog(this) }),
      ...(session.screen.rows[0].addition && { a: () => addDialog(this) }),
      ...(this.#hasPhotos && { p: () => photosDialog(this) }),
    };
    if (key.startsWith("Shift+")) zoom.pan(...PAN[key.slice("Shift+".length)]);
    else if (key in actions) actions[key]();
    else return false;
    return true;
  }

  focusOn(question) {
    if (question !== this.session.question) this.#then(() => this.session.open(this.session.screen, question.id));
  }

  get #hasPhotos() {
    return this.session.screen.image.photos?.length > 0;
  }

  #then(change) {
    change();
    this.app.hint();
    this.redraw();
    return true;
  }

  #answer(key) {
    const { session } = this;
    const { kind, right } = session.question;
    const answer = ANSWER_KEYS[kind][key];
    if (kind === "confirm" || session.isFlagged(session.screen)) {
      if (key === "Enter") this.#then(() => session.confirm());
      else this.app.hint("press_enter");
    } else if (!answer) {
      this.app.hint("answer_first");
    } else if (this.practice && answer !== right) {
      this.app.hint(`practice_wrong_${right}`);
    } else {
      this.#then(() => session.judge(answer));
      if (this.practice) this.app.hint(`practice_right_${right}`, "good");
    }
  }

  #click(key, event) {
    const isTouch = event.pointerType === "touch";
    const isSecond = event.detail > 1 || (isTouch && event.timeStamp - this.#lastTap < DOUBLE_TAP_MS);
    this.#lastTap = event.timeStamp;
    if (isSecond) this.app.hint("double_click");
    else this.press(key, event.timeStamp);
    this.takeFocus();
  }

  #draw() {
    const { session, text } = this;
    const { screen } = session;
    if (!this.element.isConnected) fill(this.app.stage, this.element);
    const flagged = session.isFlagged(screen);
    const live = this.#drawPicture(flagged);
    fill(this.sentence, screen.image.sentence && `“${screen.image.sentence}”`);
    const draw = this.form === "rating" ? drawRatings : drawQuestions;
    fill(this.panel, flagged ? this.#flagged() : draw(this, live));
    this.#drawButtons(flagged ? "confirm" : session.question.kind);
    this.panel.setAttribute("aria-label", text.say("questions"));
    this.app.drawProgress();
    if (screen !== this.lastScreen) this.panel.scrollTop = 0;
    this.lastScreen = screen;
    this.takeFocus();
    if (live || flagged) this.shownAt = this.drawnAt = performance.now();
  }

  takeFocus() {
    if (this.app.dialog?.open || !this.element.isConnected) return;
    const target = this.panel.querySelector(".in-focus") ?? this.panel;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "nearest" });
  }

  /** Returns whether the picture is there to be seen, with any photos that it is compared to. */
  #drawPicture(flagged) {
    const { image, imageIndex } = this.session.screen;
    this.pictures.lookFrom(imageIndex);
    const keys = keysOf(image);
    const picture = !flagged && keys.every((key) => this.pictures.ready(key)) && this.pictures.ready(image.key);
    if (picture) {
      picture.alt = this.text.say("picture");
      this.zoom.show(picture, this.pictureUrl(image.key, "full"));
    } else {
      const why = flagged ? "hidden" : keys.some((key) => this.pictures.isBroken(key)) ? "broken" : "loading";
      this.zoom.show(h("p", { class: "no-picture", role: "status" }, this.text.say(`picture_${why}`)));
    }
    return Boolean(picture);
  }

  #flagged() {
    const { say } = this.text;
    const unflag = () => this.#then(() => this.session.flag(null));
    return [h("h1", {}, say("flagged")), button(say("unflag"), unflag)];
  }

  // Buttons are replaced only when they change, so that none vanishes under a finger.
  #drawButtons(kind) {
    const drawn = `${kind} ${this.text.code} ${this.#hasPhotos}`;
    if (drawn === this.drawnButtons) return;
    this.drawnButtons = drawn;
    const { say } = this.text;
    const control = (label, key, shown = key.toUpperCase(), more = {}) =>
      button(label, (event) => this.#click(key, event), { key: shown, ...more });
    const zooming = (key, sign, label) =>
      button(sign, () => this.press(key) && this.takeFocus(), { "aria-label": say(label), title: say(label) });
    const answers = Object.entries(ANSWER_KEYS[kind]).map(([key, answer]) =>
      control(say(`${kind === "cell" ? "cell" : "answer"}_${answer}`), key, key, {
        class: this.form === "rating" ? "answer point" : "answer",
      }),
    );
    fill(
      this.choices,
      kind === "confirm" ? control(say("next"), "Enter", "Enter", { class: "answer primary" }) : answers,
      control(say("undo"), "u"),
    );
    fill(
      this.tools,
      zooming("-", "−", "zoom_out"),
      zooming("+", "+", "zoom_in"),
      this.#hasPhotos && control(say("show_photos"), "p"),
      this.practice
        ? button(say("skip_practice"), () => this.onEnd(), { "data-testid": "vvb-skip-practice" })
        : [control(say("screens"), "s"), control(say("note"), "n"), control(say("flag"), "f")],
    );
  }
}
