// The interface's words and the guide, in the reviewer's language.
import { recall, remember } from "./storage.js";

const CHOICE = "vvb/language";

export class Text {
  constructor(languages) {
    this.languages = languages;
    const wanted = [recall(CHOICE), ...navigator.languages.map((tag) => tag.split("-")[0])];
    this.code = wanted.find((code) => code in languages) ?? "en";
  }

  choose(code) {
    this.code = code;
    remember(CHOICE, code);
  }

  get guide() {
    return this.languages[this.code].guide;
  }

  /** Its dimension, or in a rating study the thing pictured. */
  nameOf(screen) {
    return screen.dimension ? this.guide.dimensions[screen.dimension].name : screen.image.name;
  }

  say = (key, values = {}) =>
    this.languages[this.code].messages[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
