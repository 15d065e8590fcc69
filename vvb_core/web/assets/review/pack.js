// A study inside one HTML file. It offers the screen what link.js does, with no network:
// answers stay in the browser until the reviewer saves them as a file.
import { Journal } from "./journal.js";
import { lasting } from "./storage.js";

class Logbook extends Journal {
  /** Called when another tab of this pack has stored an answer. */
  onOtherTab = () => {};

  constructor(reviewer) {
    super(`vvb/pack/${reviewer}/`);
    this.savedKey = `vvb/pack-saved/${reviewer}`;
    this.saved = lasting.recall(this.savedKey) ?? 0;
    this.fragile = !lasting.remember(this.savedKey, this.saved);
    addEventListener("storage", ({ key }) => {
      const before = this.size;
      this.adopt();
      if (key === this.savedKey) this.saved = lasting.recall(key) ?? 0;
      if (this.size > before) this.onOtherTab();
      this.onChange();
    });
  }

  /** Entries are only ever added, so a count tells which of them the last file lacks. */
  get pending() {
    return Math.max(0, this.size - this.saved);
  }

  markSaved() {
    this.saved = this.size;
    lasting.remember(this.savedKey, this.saved);
    this.onChange();
  }

  /** Adds the entries of an answer file to those that are here. */
  merge(entries) {
    for (const entry of entries) this.keep(entry);
    if (this.size === entries.length) this.markSaved();
    else this.onChange();
  }
}

export class Pack {
  isPack = true;

  constructor(contents) {
    this.contents = contents;
    this.reviewer = contents.reviewer;
    this.journal = new Logbook(this.reviewer);
    for (const { order } of contents.plan.history) this.journal.comeAfter(order);
  }

  words() {
    return this.contents.words;
  }

  plan() {
    return this.contents.plan;
  }

  /**
   * The answers that the pack came with, then this browser's. Where both have one for a question,
   * the later counts, as it will when they are imported.
   */
  history(plan) {
    const packed = new Set(plan.history.map(({ id }) => id));
    const latest = new Map(plan.history.map(({ question, order }) => [question, order]));
    const isNew = ({ id, question, order }) => !packed.has(id) && order > (latest.get(question) ?? 0);
    return [...plan.history, ...this.journal.entries.filter(isNew)];
  }

  start() {} // What was agreed to travels in the answer file.

  decline() {}

  drawingUrl(name) {
    return this.contents.drawings[name];
  }

  /** A pack holds one size of each picture. */
  pictureUrl(key) {
    return this.contents.pictures[this.contents.places[key]] ?? null;
  }

  hold(url) {
    return url;
  }
}
