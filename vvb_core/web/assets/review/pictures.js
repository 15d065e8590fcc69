// Loads pictures ahead: the next two decoded, so that they draw in one frame, and more as
// bytes, so that a reviewer can go on for a while without the network.
import { pause } from "./api.js";

const DECODED_AHEAD = 2;
const FETCHED_AHEAD = 20;
const KEPT_BEHIND = 2;
const RETRY_MS = 1000;
const AFTER_THE_FRAME_MS = 40;

export class Pictures {
  #held = new Map();
  #wanted = [];
  #loading = false;

  /**
   * `groups` has, for each image in order, the keys of all that is shown with it.
   * `hold` gives a key's address, null for a picture that is gone, or throws to be asked again.
   */
  constructor(groups, hold, onChange) {
    Object.assign(this, { groups, hold, onChange });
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
      if (held.url?.startsWith("blob:")) URL.revokeObjectURL(held.url);
      this.#held.delete(key);
    }
    // Later, so that the work for pictures to come does not hold up the one that is due now.
    setTimeout(() => {
      this.#decodeNearest();
      this.#fetchWanted();
    }, this.ready(this.groups[index][0]) ? AFTER_THE_FRAME_MS : 0);
  }

  // One at a time, nearest first, so that on a slow line answers and the next picture come first.
  async #fetchWanted() {
    if (this.#loading) return;
    this.#loading = true;
    const next = () => this.#wanted.flat().find((each) => !this.#held.has(each));
    for (let key = next(); key; key = next()) {
      try {
        const url = await this.hold(key);
        this.#held.set(key, { url, broken: !url });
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
