// Where a reviewer is and what they have answered. Knows nothing of the page or the network.
// The server's completion.py keeps the same rule for when a screen is finished.
import { newId } from "./journal.js";

// Begins the id of an entry that Undo made, so that the history alone tells what is left to undo.
const UNDO = "undo-";

function idsOn({ questions, rows, note, image }) {
  return [...questions.map(({ id }) => id), ...rows.map((row) => row.addition), note, image.flag];
}

export class Session {
  #undoable = [];

  /** `history` has the entries so far, in the order given. `send` stores one more. */
  constructor({ images, depth, history }, send) {
    this.depth = depth;
    this.send = send;
    this.images = images;
    this.screens = images.flatMap((image, imageIndex) =>
      image.screens.map((screen, place) => ({
        ...screen,
        image,
        imageIndex,
        place,
        cells: screen.rows.flatMap((row) => row.cells),
        questions: [...screen.rows.flatMap((row) => row.cells.flat()), { id: screen.confirm, kind: "confirm" }],
      })),
    );
    this.replay(history);
  }

  /** Forgets every answer, takes these instead, and goes to the first unfinished screen. */
  replay(history) {
    this.answers = new Map();
    this.#undoable = [];
    const asked = new Set(this.screens.flatMap(idsOn)); // The organiser may have left an image out.
    for (const entry of history) if (asked.has(entry.question)) this.#apply(entry);
    this.resume();
  }

  answerTo(id) {
    return this.answers.get(id)?.answer ?? null;
  }

  textOf(id) {
    return this.answerTo(id) ? this.answers.get(id).text : null;
  }

  /** At depth "standard", one card that holds settles its cell. */
  isSettled(cell) {
    return this.depth === "standard" && cell.some(({ id }) => this.answerTo(id) === "holds");
  }

  unanswered(screen) {
    const asked = screen.cells.filter((cell) => !this.isSettled(cell)).flat();
    return asked.filter(({ id }) => !this.answerTo(id));
  }

  isFlagged(screen) {
    return Boolean(this.answerTo(screen.image.flag));
  }

  isDone(screen) {
    if (this.isFlagged(screen)) return true;
    return Boolean(this.answerTo(screen.confirm)) && !this.unanswered(screen).length;
  }

  get doneCount() {
    return this.screens.filter((screen) => this.isDone(screen)).length;
  }

  /** Those that are done, and the first that is not. */
  get reachable() {
    const next = this.screens.find((screen) => !this.isDone(screen));
    return this.screens.filter((screen) => screen === next || this.isDone(screen));
  }

  /** Goes to the first unfinished screen. With none, `screen` is undefined: the end. */
  resume() {
    this.open(this.screens.find((screen) => !this.isDone(screen)));
  }

  open(screen, questionId) {
    this.screen = screen;
    const wanted = screen?.questions.find(({ id }) => id === questionId);
    this.question = wanted ?? (screen && (this.unanswered(screen)[0] ?? screen.questions.at(-1)));
  }

  /** A flag belongs to every screen of its image: then the first that is unconfirmed. */
  screenOf(questionId) {
    const own = this.screens.filter((screen) => idsOn(screen).includes(questionId));
    return own.find((screen) => !this.answerTo(screen.confirm)) ?? own[0];
  }

  stepScreen(by) {
    const reachable = this.reachable;
    const place = this.screen ? reachable.indexOf(this.screen) : reachable.length;
    if (place + by >= reachable.length) this.resume();
    else this.open(reachable[Math.max(0, place + by)]);
  }

  stepQuestion(by) {
    const { questions } = this.screen;
    this.question = questions[questions.indexOf(this.question) + by] ?? this.question;
  }

  judge(answer) {
    this.record(this.question.id, answer);
    const later = this.screen.questions.slice(this.screen.questions.indexOf(this.question));
    const unanswered = this.unanswered(this.screen);
    this.open(this.screen, unanswered.find((question) => later.includes(question))?.id);
  }

  confirm() {
    if (this.isFlagged(this.screen)) return this.resume();
    if (this.unanswered(this.screen).length) return this.open(this.screen);
    this.record(this.screen.confirm, "confirmed");
    this.resume();
  }

  flag(answer, text) {
    this.record(this.screen.image.flag, answer, text);
    if (answer) this.resume();
    else this.open(this.screen);
  }

  record(question, answer, text = null) {
    if (this.answerTo(question) === answer && this.textOf(question) === text) return;
    this.#store(this.screen, { id: newId(), question, answer, text });
  }

  /** Takes back the last change, and returns to its question. */
  undo() {
    const before = this.#undoable.at(-1);
    if (!before) return;
    const screen = this.screenOf(before.question);
    this.#store(screen, { ...before, id: UNDO + newId() });
    this.open(screen, before.question);
  }

  #store(screen, entry) {
    this.send({ ...entry, replaces: this.answers.get(entry.question)?.id ?? null }, screen);
    this.#apply(entry);
  }

  #apply({ id, question, answer, text }) {
    if (id.startsWith(UNDO)) {
      const undone = this.#undoable.findLastIndex((step) => step.question === question);
      if (undone >= 0) this.#undoable.splice(undone, 1);
    } else {
      this.#undoable.push({ question, answer: this.answerTo(question), text: this.textOf(question) });
    }
    this.answers.set(question, { id, answer, text });
  }
}
