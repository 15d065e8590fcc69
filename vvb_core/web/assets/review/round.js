// One pass through screens, real or practice: draws them, and turns keys and clicks into answers.
import { phoneLayout } from "./device.js";
import { addDialog, flagDialog, noteDialog, pictureDialog, screensDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { ANSWER_KEYS } from "./keys.js";
import { Pictures } from "./pictures.js";
import { drawQuestions } from "./questions.js";
import { drawRatings, photosDialog } from "./rating.js";
import { Zoom } from "./zoom.js";

const DOUBLE_TAP_MS = 300;
// What a phone gives up, step by step, to show the whole of a long card. See review.css.
const SQUEEZES = ["", "meaning", "meaning type", "meaning type sentence"];
const PAN = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

const keysOf = (image) => [image.key, ...(image.photos ?? [])];

export class Round {
  /** When the question in focus was drawn; Infinity while it has not been. */
  drawnAt = Infinity;
  #drawDue = false;
  #lastTap = -Infinity;

  constructor(app, session, { pictureUrl, onEnd, practice = false }) {
    Object.assign(this, { app, session, pictureUrl, onEnd, practice, text: app.text, form: app.plan.form });
    const photos = new Set(session.images.flatMap((image) => image.photos ?? []));
    const hold = (key) => app.source.hold(pictureUrl(key, photos.has(key) ? "thumbnail" : "screen"));
    this.pictures = new Pictures(session.images.map(keysOf), hold, (key) => {
      if (session.screen && keysOf(session.screen.image).includes(key)) this.redraw();
    });
    this.pictures.lookFrom(session.screen?.imageIndex ?? 0);
    this.zoom = new Zoom("vvb-picture", () => phoneLayout() && pictureDialog(this));
    this.sentence = h("p", { class: "sentence", lang: "en", tabindex: "0" });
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
    this.panel.addEventListener("scroll", () => {
      this.cardWasRead ||= this.#cardOverhang < 2;
    });
    // A warning or a hint takes its room from the screen.
    new ResizeObserver(() => phoneLayout() && this.element.isConnected && this.#fitCard()).observe(app.stage);
  }

  /**
   * Draws as soon as the event in hand is over, so that the work is done before the next frame.
   * No key that was pressed until then counts, so none can land on a question that was not there.
   */
  redraw() {
    this.drawnAt = Infinity;
    if (this.#drawDue) return;
    this.#drawDue = true;
    queueMicrotask(() => {
      this.#drawDue = false;
      if (this.app.round !== this) return;
      if (this.session.screen) this.#draw();
      else this.onEnd();
    });
  }

  /** The buttons for all but answering. `before` is called ahead of what each one does. */
  toolButtons(before = () => {}) {
    const { say } = this.text;
    const tool = (label, action, attributes) => {
      const onclick = () => {
        before();
        action();
      };
      return button(say(label), onclick, attributes);
    };
    const keyed = (label, key) => tool(label, () => this.press(key), { key: key.toUpperCase() });
    return [
      this.#hasPhotos && keyed("show_photos", "p"),
      phoneLayout() && this.session.screen.rows[0].addition && keyed("add", "a"),
      this.practice
        ? tool("skip_practice", () => this.onEnd(), { "data-testid": "vvb-skip-practice" })
        : [keyed("screens", "s"), keyed("note", "n"), keyed("flag", "f")],
    ];
  }

  /** Returns whether the key is one of the screen's. `at` is when it was pressed. */
  press(key, at = performance.now()) {
    const { session, zoom } = this;
    if (key === "u") return this.#then(() => session.undo());
    if (key === "ArrowLeft") return this.#then(() => session.stepScreen(-1));
    if (!session.screen) return false;
    if (/^[1-5]$|^Enter$/.test(key)) {
      if (at < this.drawnAt) this.app.hint("not_drawn");
      else if (this.#isAllSeen()) this.#answer(key);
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

  /** Whether the image and the end of the card are in view. If not, brings them there and says so. */
  #isAllSeen() {
    const { session, zoom, app, panel } = this;
    if (session.isFlagged(session.screen)) return true;
    if (!zoom.isInView) {
      zoom.element.scrollIntoView({ block: "nearest" });
      app.hint("image_not_in_view");
      return false;
    }
    if (!phoneLayout() || session.question.kind === "confirm" || this.cardWasRead || this.#cardOverhang < 2) return true;
    app.hint("read_on");
    panel.scrollTop += Math.min(this.#cardOverhang, 0.7 * panel.clientHeight);
    return false;
  }

  /** How many pixels of the question in focus lie below the panel's edge. */
  get #cardOverhang() {
    const card = this.panel.querySelector(".in-focus");
    return card ? card.getBoundingClientRect().bottom - this.panel.getBoundingClientRect().bottom : 0;
  }

  #fitCard() {
    for (const squeeze of phoneLayout() && this.session.question?.kind !== "confirm" ? SQUEEZES : [""]) {
      this.element.dataset.squeeze = squeeze;
      if (this.panel.scrollHeight <= this.panel.clientHeight) return;
    }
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
      const { say } = this.text;
      const number = Object.keys(ANSWER_KEYS[kind]).find((each) => ANSWER_KEYS[kind][each] === right);
      const remedy = say("practice_remedy", { key: number, answer: say(`answer_${right}`) });
      this.app.hint(`practice_wrong_${right}`, "plain", { remedy });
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
    this.element.dataset.asking = flagged ? "" : session.question.kind;
    if (phoneLayout()) this.#fitCard();
    if (screen !== this.lastScreen || phoneLayout()) this.panel.scrollTop = 0;
    this.lastScreen = screen;
    this.cardWasRead = false;
    this.takeFocus();
    if (live || flagged) this.shownAt = this.drawnAt = performance.now();
  }

  takeFocus() {
    if (this.app.dialog?.open || !this.element.isConnected) return;
    const target = this.panel.querySelector(".in-focus") ?? this.panel;
    target.focus({ preventScroll: true });
    if (!phoneLayout()) target.scrollIntoView({ block: "nearest" });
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
    const drawn = `${kind} ${this.text.code} ${this.#hasPhotos} ${phoneLayout()}`;
    if (drawn === this.drawnButtons) return;
    this.drawnButtons = drawn;
    const { say } = this.text;
    const control = (label, key, shown, more) =>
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
      control(say("undo"), "u", "U", { class: "undo" }),
    );
    fill(this.tools, !phoneLayout() && [zooming("-", "−", "zoom_out"), zooming("+", "+", "zoom_in"), this.toolButtons()]);
  }
}
