// Answers kept in the browser's storage. Each has a key of its own, so that two tabs can share
// them without overwriting each other.
import { lasting } from "./storage.js";

export class Journal {
  #entries = new Map();
  #lastOrder = 0;
  /** The browser would not store an entry, so closing the tab would lose it. */
  fragile = false;
  /** Called when what the header says of saving may have changed. */
  onChange = () => {};

  constructor(prefix) {
    this.prefix = prefix;
    this.adopt();
    addEventListener("beforeunload", (event) => {
      if (this.fragile && this.pending) event.preventDefault();
    });
  }

  /** In the order given. */
  get entries() {
    return [...this.#entries.values()].sort(byOrder);
  }

  get size() {
    return this.#entries.size;
  }

  /** How many are in this browser and nowhere else. */
  get pending() {
    return this.size;
  }

  has(id) {
    return this.#entries.has(id);
  }

  /** `order` is the time, except that it never runs backwards when a clock does. */
  add(fields) {
    const at = Date.now();
    this.keep({ ...fields, at, order: Math.max(this.#lastOrder + 1, at) });
    this.onChange();
  }

  keep(entry) {
    this.#hold(entry);
    if (!lasting.remember(this.prefix + entry.id, entry)) this.fragile = true;
  }

  drop(id) {
    this.#entries.delete(id);
    lasting.remember(this.prefix + id, null);
  }

  /** Takes on what an earlier visit or another tab has stored. */
  adopt() {
    for (const key of lasting.keys(this.prefix)) {
      const entry = !this.has(key.slice(this.prefix.length)) && lasting.recall(key);
      if (entry) this.#hold({ ...entry, refused: undefined });
    }
  }

  comeAfter(order) {
    this.#lastOrder = Math.max(this.#lastOrder, order);
  }

  #hold(entry) {
    this.#entries.set(entry.id, entry);
    this.comeAfter(entry.order);
  }
}

function byOrder(a, b) {
  return a.order - b.order || (a.id < b.id ? -1 : 1);
}

// crypto.randomUUID is missing on plain-HTTP LAN addresses.
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
