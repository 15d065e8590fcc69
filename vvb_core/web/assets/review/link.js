// A study reached by a link: the plan and the pictures come from the server, and answers go to it.
// pack.js offers the same to the screen from a file.
import { fetchInTime, persistently, readReply, Refused, request } from "./api.js";
import { Outbox } from "./outbox.js";

export class Link {
  isPack = false;

  /** `base` is the reviewer's own address: .../review/<key>/ */
  constructor(base) {
    this.url = (path) => new URL(path, base);
    this.reviewer = base.pathname.split("/").at(-2);
    this.journal = new Outbox(this.url("judgments"), this.reviewer);
  }

  words() {
    return this.#read("../../guide/text", "languages");
  }

  /** Null if the link has been revoked. */
  plan() {
    return this.#read("plan", "images");
  }

  completion() {
    return this.#read("completion", "done");
  }

  /** The answers in the order given: the server's, then those that have still to reach it. */
  history(plan) {
    const stored = new Set(plan.history.map(({ id }) => id));
    return [...plan.history, ...this.journal.entries.filter(({ id }) => !stored.has(id))];
  }

  start(agreed) {
    return this.#post("start", agreed);
  }

  decline() {
    return this.#post("decline", {});
  }

  drawingUrl(name) {
    return this.url(`../../guide/pictures/${name}`);
  }

  pictureUrl(key, size) {
    return this.url(`pictures/${key}/${size}`);
  }

  /** An address at which the picture can be drawn without the network; null if it is gone. */
  async hold(url) {
    const reply = await fetchInTime("picture", url);
    if (reply.type.startsWith("image/")) return URL.createObjectURL(new Blob([reply.body], { type: reply.type }));
    try {
      readReply(reply);
    } catch (error) {
      if (error.reason === "no_picture") return null;
    }
    throw new Error("No picture came.");
  }

  async #post(path, body) {
    if (!(await request(this.url(path), body)).recorded) throw new Error("Something else answered.");
  }

  /** Tries until a reply has `field`. Null if the server refuses. */
  async #read(path, field) {
    const attempt = async () => {
      const reply = await request(this.url(path));
      if (field in reply) return reply;
      throw new Error("Something else answered.");
    };
    try {
      return await persistently(attempt);
    } catch (error) {
      if (error instanceof Refused) return null;
      throw error;
    }
  }
}
