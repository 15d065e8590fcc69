// Where a reviewer is and what they have answered. Knows nothing of the page or the network.
// The server's completion.py keeps the same rule for when a screen is finished.
export class Session {
  #undoable = [];

  /** `send` stores one answer and returns its id. */
  constructor({ images, depth, answers = {} }, send) {
    this.depth = depth;
    this.answers = new Map(Object.entries(answers));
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

  screenOf(questionId) {
    return this.screens.find(
      (screen) =>
        [screen.note, screen.image.flag, ...screen.rows.map((row) => row.addition)].includes(questionId) ||
        screen.questions.some(({ id }) => id === questionId),
    );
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

  record(id, answer, text = null) {
    const before = { answer: this.answerTo(id), text: this.textOf(id) };
    if (before.answer === answer && before.text === text) return;
    this.#undoable.push({ screen: this.screen, id, ...before });
    this.#store(this.screen, id, answer, text);
  }

  /** Takes back the last change, and returns to its question. */
  undo() {
    const step = this.#undoable.pop() ?? this.#lastAnswered();
    if (!step) return;
    this.#store(step.screen, step.id, step.answer, step.text);
    this.open(step.screen, step.id);
  }

  // After a reload there is no list of changes, so undo goes back through the study's order.
  #lastAnswered() {
    const upTo = this.screen ? this.screens.indexOf(this.screen) + 1 : undefined;
    for (const screen of this.screens.slice(0, upTo).reverse()) {
      const ids = [...screen.questions.map(({ id }) => id), screen.image.flag];
      const id = ids.findLast((each) => this.answerTo(each));
      if (id) return { screen, id, answer: null, text: null };
    }
  }

  #store(screen, question, answer, text) {
    const replaces = this.answers.get(question)?.id ?? null;
    const id = this.send({ question, answer, text, replaces }, screen);
    this.answers.set(question, { id, answer, text });
  }
}
