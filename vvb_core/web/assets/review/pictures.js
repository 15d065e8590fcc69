// Loads pictures ahead: the next two decoded, so that they draw in one frame, and more as
// bytes, so that a reviewer can go on for a while without the network.
import { pause } from "./api.js";

const DECODED_AHEAD = 2;
const FETCHED_AHEAD = 20;
const KEPT_BEHIND = 2;
const RETRY_MS = 1000;

export class Pictures {
  #held = new Map();
  #wanted = [];
  #loading = false;

  /** `groups` has, for each image in order, the keys of all that is shown with it. */
  constructor(groups, urlOf, onChange) {
    Object.assign(this, { groups, urlOf, onChange });
  }

  /** The decoded element, or undefined while it is on its way. */
  ready(key) {
    return this.#held.get(key)?.element;
  }

  /** The server has it no more, or the browser cannot decode it. */
  isBroken(key) {
    return Boolean(this.#held.get(key)?.broken);
  }

  lookFrom(index) {
    if (this.#wanted[0] === this.groups[index]) return;
    this.#wanted = this.groups.slice(index, index + FETCHED_AHEAD + 1);
    const kept = this.groups.slice(Math.max(0, index - KEPT_BEHIND), index + FETCHED_AHEAD + 1).flat();
    for (const [key, held] of this.#held) {
      if (kept.includes(key) && !held.broken) continue;
      URL.revokeObjectURL(held.url);
      this.#held.delete(key);
    }
    this.#decodeNearest();
    this.#fetchWanted();
  }

  // One at a time, nearest first, so that on a slow line answers and the next picture come first.
  async #fetchWanted() {
    if (this.#loading) return;
    this.#loading = true;
    for (let key; (key = this.#wanted.flat().find((each) => !this.#held.has(each))); ) {
      try {
        this.#held.set(key, await fetchPicture(this.urlOf(key)));
        this.#decodeNearest();
      } catch {
        await pause(RETRY_MS);
      }
    }
    this.#loading = false;
  }

  #decodeNearest() {
    for (const key of this.#wanted.slice(0, DECODED_AHEAD + 1).flat()) {
      const held = this.#held.get(key);
      if (held) held.decoding ??= decode(held).then(() => this.onChange(key));
    }
  }
}

async function fetchPicture(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(60_000) });
  if (response.status === 404) return { broken: true };
  if (!response.headers.get("Content-Type")?.startsWith("image/")) throw new Error("no picture");
  return { url: URL.createObjectURL(await response.blob()) };
}

async function decode(held) {
  if (held.broken) return;
  const element = Object.assign(new Image(), { src: held.url, draggable: false, decoding: "sync" });
  try {
    await element.decode();
    held.element = element;
  } catch {
    held.broken = true;
  }
}
