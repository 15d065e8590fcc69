// Answers wait here, in the browser's storage, until the server's receipt names them.
// Each has a key of its own, so that two tabs can share the outbox without overwriting it.
import { Refused, request } from "./api.js";
import { recallAll, remember } from "./storage.js";

const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 150_000;
const RETRY_MS = { first: 250, longest: 3000 };
const SLOW_MS = 1500;

export class Outbox {
  #entries = new Map();
  #sending = false;
  #retry = null;
  #wait = RETRY_MS.first;
  #lastOrder = 0;
  /** The last attempt failed or is slow. */
  stalled = false;
  /** The browser would not store an entry, so closing the tab would lose it. */
  fragile = false;

  constructor(url, reviewer, { onChange, onReceipt }) {
    Object.assign(this, { url, reviewer, onChange, onReceipt });
    this.prefix = `vvb/outbox/${reviewer}/`;
    this.#adopt();
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => {
      if (this.fragile && this.#entries.size) event.preventDefault();
    });
  }

  get waiting() {
    return [...this.#entries.values()].sort((a, b) => a.order - b.order);
  }

  /** Why the server will not take what is waiting, if it has said. */
  get refusal() {
    return this.waiting.findLast((entry) => entry.refused)?.refused;
  }

  add(fields) {
    const at = Date.now();
    this.#lastOrder = Math.max(this.#lastOrder + 1, at);
    const entry = { ...fields, id: newId(), reviewer: this.reviewer, at, order: this.#lastOrder };
    this.#keep(entry);
    this.onChange();
    setTimeout(() => this.flush());
    return entry;
  }

  async flush() {
    if (this.#sending) return;
    clearTimeout(this.#retry);
    this.#adopt();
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
    for (const id of receipt.stored) {
      this.#entries.delete(id);
      remember(this.prefix + id, null);
    }
    const left = batch.filter((entry) => this.#entries.has(entry.id));
    this.#refuse(left, (entry) => receipt.refused[entry.id]);
    this.onReceipt(receipt);
    return !left.length;
  }

  #refuse(entries, reason) {
    for (const entry of entries) this.#keep({ ...entry, refused: reason(entry) });
  }

  // An invalid entry is kept and shown; it is tried again only after a reload.
  #nextBatch() {
    let characters = 0;
    return this.waiting
      .filter((entry) => entry.refused !== "invalid")
      .slice(0, MOST_ENTRIES)
      .filter((entry) => (characters += entry.text?.length ?? 0) <= MOST_CHARACTERS);
  }

  /** Takes on what an earlier visit, or a tab that was closed, left behind. */
  #adopt() {
    for (const entry of recallAll(this.prefix)) {
      if (entry.reviewer !== this.reviewer || this.#entries.has(entry.id)) continue;
      this.#entries.set(entry.id, { ...entry, refused: undefined });
      this.#lastOrder = Math.max(this.#lastOrder, entry.order);
    }
  }

  #keep(entry) {
    this.#entries.set(entry.id, entry);
    if (!remember(this.prefix + entry.id, entry)) this.fragile = true;
  }

  #setStalled(stalled) {
    this.stalled = stalled;
    this.onChange();
  }
}

// crypto.randomUUID is missing on plain-HTTP LAN addresses.
function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
