// The interface's words and the guide, in the reviewer's language.
import { isTouch } from "./device.js";
import { h } from "./dom.js";
import { lasting } from "./storage.js";

const CHOICE = "vvb/language";

export class Text {
  constructor(languages) {
    this.languages = languages;
    const wanted = [lasting.recall(CHOICE), ...navigator.languages.map((tag) => tag.split("-")[0])];
    this.code = wanted.find((code) => code in languages) ?? "en";
  }

  /** A list of the languages. `onChosen` is called once another is in use. */
  chooser(onChosen) {
    const choice = ([code, { messages }]) =>
      h("option", { value: code, lang: code, selected: code === this.code }, messages.language);
    const onchange = (event) => {
      this.code = event.target.value;
      lasting.remember(CHOICE, this.code);
      onChosen();
    };
    return h("select", { "aria-label": this.say("choose_language"), onchange }, Object.entries(this.languages).map(choice));
  }

  /** Tells the browser the language. Inside the app, the document is not ours to name. */
  label(root) {
    root.lang = this.code;
    if (root.parentElement !== document.body) return;
    document.documentElement.lang = this.code;
    document.title = this.say("title");
  }

  get guide() {
    return this.languages[this.code].guide;
  }

  /** Its dimension, or in a rating study the thing pictured. */
  nameOf(screen) {
    return screen.dimension ? this.guide.dimensions[screen.dimension].name : screen.image.name;
  }

  /** A message that speaks of keys has a twin for touch screens, whose key ends in `_touch`. */
  say = (key, values = {}) => {
    const { messages } = this.languages[this.code];
    const message = (isTouch() && messages[`${key}_touch`]) || messages[key];
    return message.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  };
}
