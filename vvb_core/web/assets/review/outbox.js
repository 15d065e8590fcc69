// Answers wait here until the server's receipt names them.
import { Refused, request } from "./api.js";
import { Journal } from "./journal.js";

const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 150_000;
const RETRY_MS = { first: 250, longest: 3000 };
const SLOW_MS = 1500;
const AFTER_THE_FRAME_MS = 25;

export class Outbox extends Journal {
  #sending = false;
  #retry = null;
  #wait = RETRY_MS.first;
  /** The last attempt failed or is slow. */
  stalled = false;
  /** Called with each receipt, and the entries that it answers. */
  onReceipt = () => {};

  constructor(url, reviewer) {
    super(`vvb/outbox/${reviewer}/`);
    Object.assign(this, { url, reviewer });
    addEventListener("online", () => this.flush());
  }

  /** Why the server will not take what is waiting, if it has said. */
  get refusal() {
    return this.entries.findLast((entry) => entry.refused)?.refused;
  }

  add(fields) {
    super.add(fields);
    setTimeout(() => this.flush(), AFTER_THE_FRAME_MS); // The next question is drawn first.
  }

  async flush() {
    if (this.#sending) return;
    clearTimeout(this.#retry);
    this.adopt();
    const batch = this.#nextBatch();
    if (!batch.length) return;
    this.#sending = true;
    const slow = setTimeout(() => this.#setStalled(true), SLOW_MS);
    const delivered = await this.#send(batch);
    clearTimeout(slow);
    this.#sending = false;
    this.#wait = delivered ? RETRY_MS.first : Math.min(2 * this.#wait, RETRY_MS.longest);
    this.#retry = setTimeout(() => this.flush(), delivered ? 0 : this.#wait);
    this.#setStalled(!delivered);
  }

  async #send(batch) {
    const entries = batch.map(({ id, question, answer, text, replaces, elapsed_ms, at }) => {
      const age_ms = Math.min(Math.max(0, Date.now() - at), 365 * 86_400_000);
      return { id, question, answer, text, replaces, elapsed_ms, age_ms };
    });
    let receipt;
    try {
      receipt = await request(this.url, { reviewer: this.reviewer, entries });
    } catch (error) {
      if (error instanceof Refused) this.#refuse(batch, () => error.reason);
      return false;
    }
    if (!Array.isArray(receipt?.stored)) return false;
    for (const id of receipt.stored) this.drop(id);
    const left = batch.filter((entry) => this.has(entry.id));
    this.#refuse(left, (entry) => receipt.refused[entry.id]);
    this.onReceipt(receipt, batch);
    return !left.length;
  }

  #refuse(entries, reason) {
    for (const entry of entries) this.keep({ ...entry, refused: reason(entry) });
  }

  // An invalid entry is kept and shown; it is tried again only after a reload.
  #nextBatch() {
    let characters = 0;
    return this.entries
      .filter((entry) => entry.refused !== "invalid")
      .slice(0, MOST_ENTRIES)
      .filter((entry) => {
        characters += entry.text?.length ?? 0;
        return characters <= MOST_CHARACTERS;
      });
  }

  #setStalled(stalled) {
    this.stalled = stalled;
    this.onChange();
  }
}
