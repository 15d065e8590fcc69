// The reviewer's whole visit: welcome, practice, the study's screens, the end.
import { readAnswerFile, saveAnswerFile } from "./answer-file.js";
import { pause, Refused } from "./api.js";
import { Chrome } from "./chrome.js";
import { followLayout } from "./device.js";
import { fill, h } from "./dom.js";
import { guideDialog } from "./guide.js";
import { listenToKeys } from "./keys.js";
import { Pace } from "./pace.js";
import { practiceImages } from "./practice.js";
import { Round } from "./round.js";
import { Session } from "./session.js";
import { declinedSheet, endSheet, messageSheet, packEndSheet, practiceOverSheet } from "./sheets.js";
import { inThisTab, lasting } from "./storage.js";
import { Text } from "./text.js";
import { Welcome } from "./welcome.js";

const RETRY_MS = 1500;
const LONGEST_ELAPSED_MS = 86_400_000;

export class ReviewApp {
  #posting = false;

  /** `source` is a Link or a Pack. */
  constructor(root, source) {
    Object.assign(this, { root, source, journal: source.journal });
    this.startKey = `vvb/start/${source.reviewer}`;
    this.stageKey = `vvb/stage/${source.reviewer}`;
    /** What was agreed to when Start was pressed in this browser; null until then. */
    this.start = lasting.recall(this.startKey);
    this.pace = new Pace(source.reviewer);
    this.stage = h("div", { class: "stage" });
  }

  async load() {
    const { source, journal, root } = this;
    if (!root.firstChild) fill(root, messageSheet("Image review", h("p", {}, "Waiting for the server …")));
    const [words, plan] = await Promise.all([source.words(), source.plan()]);
    Object.assign(this, { text: new Text(words.languages), practice: words.practice, plan });
    followLayout(root, () => this.redraw());
    const chrome = new Chrome(this);
    this.chrome = chrome;
    journal.onChange = () => chrome.drawSaving();
    fill(root, chrome.header, chrome.warning, chrome.conflict, this.stage, chrome.hint, chrome.filePicker);
    chrome.drawHeader();
    listenToKeys((key, event, isSlip) => this.#onKey(key, event, isSlip));
    if (plan && !plan.closed) this.#begin();
    else this.#turnAway();
    if (source.isPack) {
      journal.onOtherTab = () => this.#catchUp(plan);
    } else {
      journal.onReceipt = (receipt, sent) => this.#takeReceipt(receipt, sent);
      journal.flush();
    }
  }

  /** The codes of the dimensions that this reviewer is asked about, in the guide's order. */
  get dimensions() {
    const asked = new Set(this.plan?.images.flatMap((image) => image.screens.map((screen) => screen.dimension)));
    return Object.keys(this.text.guide.dimensions).filter((code) => !this.plan || asked.has(code));
  }

  hint(key, tone = "plain", values = {}) {
    this.chrome.showHint(key && this.text.say(key, values), tone);
  }

  drawProgress() {
    this.chrome.drawProgress(this.round, this.pace);
  }

  openGuide() {
    guideDialog(this, this.round?.session.screen?.dimension);
  }

  /** After a change of language or layout. */
  redraw() {
    this.chrome.drawHeader();
    if (this.round?.session.screen) this.round.redraw();
    else if (this.sheet) this.#drawSheet();
  }

  saveAnswers() {
    const { source, journal, start, plan } = this;
    journal.adopt();
    saveAnswerFile({ reviewer: source.reviewer, seat: plan?.seat ?? null, start, entries: journal.entries });
    if (!source.isPack) return;
    journal.markSaved();
    this.hint("file_saved", "good");
  }

  async loadAnswers(blob) {
    const file = await readAnswerFile(blob);
    if (!file) return this.hint("file_damaged", "plain", { name: blob.name });
    if (file.reviewer !== this.source.reviewer) return this.hint("file_not_yours", "plain", { name: blob.name });
    this.journal.merge(file.entries);
    this.#noteStart(this.start ?? file.start);
    this.study.session.replay(this.source.history(this.plan));
    if (this.#needsWelcome()) this.#showWelcome();
    else this.#showStudy();
    this.hint("file_loaded", "good");
  }

  /** Someone who finished before the study was closed still gets their code. */
  async #turnAway() {
    const { plan, text } = this;
    const why = plan ? "closed" : "revoked";
    this.#showSheet(() => messageSheet(text.say(`is_${why}`), h("p", {}, text.say(`is_${why}_help`))));
    const completion = plan && (await this.source.completion());
    if (completion?.code) this.#showSheet(() => endSheet(text, completion));
  }

  #begin() {
    const { plan, source } = this;
    const session = new Session({ ...plan, history: source.history(plan) }, (entry, screen) => this.#send(entry, screen));
    this.study = new Round(this, session, {
      pictureUrl: (key, size) => source.pictureUrl(key, size),
      onEnd: () => this.#showEnd(),
    });
    const stage = inThisTab.recall(this.stageKey);
    if (stage === "practice") this.#practise();
    else if (stage === "study" || !this.#needsWelcome()) this.#showStudy();
    else this.#showWelcome();
  }

  // Whoever pressed Start before may have been someone else, trying the link. So consent and
  // practice are passed over only in a browser that has been through them and then answered.
  #needsWelcome() {
    const { plan, start } = this;
    const { answers, screen } = this.study.session;
    if (!screen) return false;
    const asksSomething = plan.consent || plan.practice || plan.region || plan.groups.length;
    return asksSomething ? !(start && answers.size) : !(start || answers.size);
  }

  #showWelcome() {
    this.welcome ??= new Welcome(this, {
      onStart: (agreed) => this.#tell(() => this.source.start(agreed), () => this.#started(agreed)),
      onDecline: () => this.#tell(() => this.source.decline(), () => this.#declined()),
    });
    this.#showSheet(() => this.welcome.draw());
  }

  /** Tells the server something once, however often the button is pressed meanwhile. */
  async #tell(post, then) {
    if (this.#posting) return;
    this.#posting = true;
    try {
      await post();
    } catch (error) {
      return this.hint(error instanceof Refused ? `refused_${error.reason}` : "try_again");
    } finally {
      this.#posting = false;
    }
    then();
  }

  #started(agreed) {
    this.#noteStart({ at: Date.now(), ...agreed });
    if (this.plan.practice) this.#practise();
    else this.#showStudy();
  }

  #declined() {
    this.#noteStart(null);
    this.#showSheet(() => declinedSheet(this));
  }

  #noteStart(start) {
    this.start = start;
    lasting.remember(this.startKey, start);
    this.chrome.drawHeader();
  }

  // Its answers go nowhere, so they cannot reach the results.
  #practise() {
    inThisTab.remember(this.stageKey, "practice");
    const session = new Session({ images: practiceImages(this), depth: "all", history: [] }, () => {});
    const onEnd = () => this.#showSheet(() => practiceOverSheet(this.text, () => this.#showStudy()));
    const pictureUrl = (name) => this.source.drawingUrl(name);
    this.#showRound(new Round(this, session, { pictureUrl, onEnd, practice: true }));
  }

  #showStudy() {
    inThisTab.remember(this.stageKey, "study");
    this.#showRound(this.study);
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
    this.#drawSheet();
  }

  #drawSheet() {
    this.drawProgress();
    fill(this.stage, this.sheet());
    (this.stage.querySelector("button.primary:enabled") ?? this.stage.firstChild).focus({ preventScroll: true });
  }

  async #showEnd() {
    const { study, journal, source } = this;
    const back = () => study.press("ArrowLeft");
    if (source.isPack) return this.#showSheet(() => packEndSheet(this, back), study);
    let completion;
    const visit = {};
    this.endVisit = visit;
    const stillHere = () => this.endVisit === visit && !study.session.screen;
    this.#showSheet(() => endSheet(this.text, completion, back), study);
    for (; stillHere(); await pause(journal.size ? 100 : RETRY_MS)) {
      const reply = journal.size ? undefined : await source.completion();
      if (journal.size || !stillHere() || reply === undefined) continue;
      if (reply === null) {
        this.plan = null;
        return this.#turnAway();
      }
      if (reply.done) {
        completion = reply;
        return this.#drawSheet();
      }
      // Another tab took an answer back, so the study is not finished after all.
      const plan = await source.plan();
      if (plan && !journal.size && stillHere()) this.#catchUp(plan);
    }
  }

  #catchUp(plan) {
    const { session } = this.study;
    const wasAtTheEnd = !session.screen;
    session.replay(this.source.history(plan));
    if (session.screen || !wasAtTheEnd) this.study.redraw();
  }

  #send(entry, screen) {
    const elapsed_ms = Math.min(Math.round(performance.now() - (this.study.shownAt ?? 0)), LONGEST_ELAPSED_MS);
    this.pace.add(elapsed_ms, entry.answer);
    if (this.source.isPack) return this.journal.add({ ...entry, elapsed_ms });
    // For the list of unsent answers, which must be readable when there is no plan any more.
    const card = screen.questions.find(({ id }) => id === entry.question)?.cards?.[0];
    const about = card?.observation.slice(0, 120) ?? this.text.nameOf(screen);
    this.journal.add({ ...entry, elapsed_ms, image: screen.imageIndex + 1, about });
  }

  #takeReceipt({ current, conflicts }, sent) {
    if (!this.study) return;
    const { session } = this.study;
    const unsent = new Set(this.journal.entries.map((entry) => entry.question));
    for (const [question, answer] of Object.entries(current)) {
      if (!unsent.has(question)) session.answers.set(question, answer);
    }
    if (!conflicts.length) return;
    const lost = conflicts.find((question) => !sent.some(({ id }) => id === current[question].id));
    const question = lost ?? conflicts[0];
    this.chrome.showConflict(lost ? "conflict_lost" : "conflict_won", () => {
      session.open(session.screenOf(question), question);
      this.#showStudy();
    });
  }

  #onKey(key, event, isSlip) {
    if (!this.root.isConnected) return;
    if (this.dialog?.open) {
      if (key === "?" && !event.repeat && "guide" in this.dialog.dataset) this.dialog.close();
    } else if (isSlip && !key.startsWith("Shift+")) {
      if (key !== "Tab") event.preventDefault();
      if (!event.repeat) this.hint("not_drawn");
    } else if (key === "?") {
      event.preventDefault();
      this.openGuide();
    } else if (this.round?.press(key, event.timeStamp)) {
      event.preventDefault();
    }
  }
}
