// The reviewer's whole visit: welcome, practice, the study's screens, the end.
import { pause, Refused, request } from "./api.js";
import { Chrome } from "./chrome.js";
import { fill, h } from "./dom.js";
import { guideDialog } from "./guide.js";
import { keyOf } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Pace } from "./pace.js";
import { Round } from "./round.js";
import { Session } from "./session.js";
import { endSheet, messageSheet, practiceOverSheet, welcomeSheet } from "./sheets.js";
import { recall, remember } from "./storage.js";
import { Text } from "./text.js";

const RETRY_MS = 1500;
const LONGEST_ELAPSED_MS = 86_400_000;

export class ReviewApp {
  /** `base` is the reviewer's own address: .../review/<key>/ */
  constructor(root, base) {
    this.root = root;
    this.url = (path) => new URL(path, base);
    this.reviewer = base.pathname.split("/").at(-2);
    this.drawingUrl = (name) => this.url(`../../guide/pictures/${name}`);
    this.practiceKey = `vvb/practising/${this.reviewer}`;
    this.pace = new Pace(this.reviewer);
    this.stage = h("div", { class: "stage" });
  }

  async load() {
    this.outbox = new Outbox(this.url("judgments"), this.reviewer, {
      onChange: () => this.chrome.drawSaving(),
      onReceipt: (receipt) => this.#takeReceipt(receipt),
    });
    const [words, plan] = await Promise.all([this.#patiently("../../guide/text"), this.#patiently("plan")]);
    Object.assign(this, { text: new Text(words.languages), practice: words.practice, plan });
    const chrome = (this.chrome = new Chrome(this));
    fill(this.root, chrome.header, chrome.warning, chrome.conflict, this.stage, chrome.hint);
    chrome.drawHeader();
    document.addEventListener("keydown", (event) => this.#onKey(event));
    if (plan && !plan.closed) this.#begin();
    else this.#turnAway();
    this.outbox.flush();
  }

  hint(key, tone = "plain") {
    this.chrome.showHint(key && this.text.say(key), tone);
  }

  drawProgress() {
    this.chrome.drawProgress(this.round, this.pace);
  }

  openGuide() {
    guideDialog(this, this.round?.session.screen?.dimension);
  }

  changeLanguage(code) {
    this.text.choose(code);
    this.chrome.drawHeader();
    if (this.round?.session.screen) this.round.redraw();
    else this.#drawSheet();
  }

  /** Someone who finished before the study was closed still gets their code. */
  async #turnAway() {
    const { plan, text } = this;
    const completion = plan && (await this.#patiently("completion"));
    const why = plan ? "closed" : "revoked";
    const message = () => messageSheet(text.say(`is_${why}`), h("p", {}, text.say(`is_${why}_help`)));
    this.#showSheet(completion?.done ? () => endSheet(text, completion) : message);
  }

  #begin() {
    const { plan } = this;
    for (const { question, id, answer, text: words } of this.outbox.waiting) {
      plan.answers[question] = { id, answer, text: words };
    }
    this.study = new Round(this, new Session(plan, (entry, screen) => this.#send(entry, screen)), {
      pictureUrl: (key, size) => this.url(`pictures/${key}/${size}`),
      onEnd: () => this.#showEnd(),
    });
    if (recall(this.practiceKey)) this.#practise();
    else if (plan.started || Object.keys(plan.answers).length) this.#showRound(this.study);
    else this.#showSheet(() => welcomeSheet(this, () => this.#start()));
  }

  async #start() {
    try {
      await request(this.url("start"), { consented: Boolean(this.plan.consent), region: this.plan.region });
    } catch (error) {
      return this.hint(error instanceof Refused ? `refused_${error.reason}` : "unreachable");
    }
    if (this.plan.practice) this.#practise();
    else this.#showRound(this.study);
  }

  // Its answers go nowhere, so they cannot reach the results.
  #practise() {
    remember(this.practiceKey, true);
    const session = new Session({ images: this.practice[this.plan.form], depth: "all" }, () => null);
    const onEnd = () => {
      remember(this.practiceKey, null);
      this.#showSheet(() => practiceOverSheet(this.text, () => this.#showRound(this.study)));
    };
    this.#showRound(new Round(this, session, { pictureUrl: this.drawingUrl, onEnd, practice: true }));
  }

  #showRound(round) {
    this.round = round;
    this.hint();
    round.redraw();
  }

  /** `round` goes on hearing keys, so that the end page can be left again. */
  #showSheet(draw, round = null) {
    this.round = round;
    this.sheet = draw;
    this.hint();
    this.drawProgress();
    this.#drawSheet();
  }

  #drawSheet() {
    fill(this.stage, this.sheet());
    (this.stage.querySelector("button.primary:enabled") ?? this.stage.firstChild).focus({ preventScroll: true });
  }

  async #showEnd() {
    const { study, outbox } = this;
    let completion;
    const visit = (this.endVisit = {});
    const stillHere = () => this.endVisit === visit && !study.session.screen;
    this.#showSheet(() => endSheet(this.text, completion, () => study.press("ArrowLeft")), study);
    while (stillHere()) {
      const reply = !outbox.waiting.length && (await request(this.url("completion")).catch(() => null));
      if (reply?.done === false && !outbox.waiting.length) await this.#catchUp();
      if (reply?.done && stillHere()) {
        completion = reply;
        return this.#drawSheet();
      }
      await pause(outbox.waiting.length ? 100 : RETRY_MS);
    }
  }

  /** Another tab took an answer back, so the study is not finished after all. */
  async #catchUp() {
    const plan = await this.#patiently("plan");
    if (!plan || this.outbox.waiting.length || this.study.session.screen) return;
    this.study.session.answers = new Map(Object.entries(plan.answers));
    this.study.session.resume();
    if (this.study.session.screen) this.study.redraw();
  }

  #send(entry, screen) {
    const elapsed_ms = Math.min(Math.round(performance.now() - (this.study.shownAt ?? 0)), LONGEST_ELAPSED_MS);
    const card = screen.questions.find(({ id }) => id === entry.question)?.cards?.[0];
    const about = card?.observation.slice(0, 120) ?? this.text.nameOf(screen);
    this.pace.add(elapsed_ms, entry.answer);
    return this.outbox.add({ ...entry, elapsed_ms, image: screen.imageIndex + 1, about }).id;
  }

  #takeReceipt({ current, conflicts }) {
    if (!this.study) return;
    const { session } = this.study;
    const unsent = new Set(this.outbox.waiting.map((entry) => entry.question));
    for (const [question, answer] of Object.entries(current)) {
      if (!unsent.has(question)) session.answers.set(question, answer);
    }
    if (!conflicts.length) return;
    this.chrome.showConflict(() => {
      session.open(session.screenOf(conflicts[0]), conflicts[0]);
      this.#showRound(this.study);
    });
  }

  #onKey(event) {
    const key = this.root.isConnected && !event.defaultPrevented && keyOf(event);
    if (!key) return;
    if (this.dialog?.open) {
      if (key === "?" && !event.repeat && "guide" in this.dialog.dataset) this.dialog.close();
    } else if (event.repeat && !key.startsWith("Shift+")) {
      if (key !== "Tab") event.preventDefault(); // A held key answers once.
    } else if (key === "?") {
      event.preventDefault();
      this.openGuide();
    } else if (this.round?.press(key, event.timeStamp)) {
      event.preventDefault();
    }
  }

  /** Tries until the server answers. Null if it refuses. */
  async #patiently(path) {
    for (;;) {
      try {
        return await request(this.url(path));
      } catch (error) {
        if (error instanceof Refused) return null;
        if (!this.chrome) fill(this.root, messageSheet("Image review", h("p", {}, "Waiting for the server …")));
        await pause(RETRY_MS);
      }
    }
  }
}
