// The pages after the welcome that are not screens: the end, and plain messages.
import { button, h, once } from "./dom.js";

export function messageSheet(title, ...body) {
  return h("main", { class: "sheet", tabindex: "0" }, h("h1", {}, title), body);
}

export function practiceOverSheet({ say }, onStart) {
  const start = button(say("start"), onStart, { class: "primary", "data-testid": "vvb-begin" });
  return messageSheet(say("practice_over"), h("p", {}, say("practice_over_help")), start);
}

export function declinedSheet({ source, text: { say } }) {
  const help = say(source.isPack ? "declined_pack_help" : "declined_help");
  return messageSheet(say("declined"), h("p", { "data-testid": "vvb-declined" }, help));
}

/** `completion` is undefined until the server has every answer. */
export function endSheet({ say }, completion, onBack) {
  const back = onBack && button(say("go_back"), onBack, { key: "←" });
  if (!completion) return messageSheet(say("almost_done"), h("p", {}, say("almost_done_help")), back);
  if (!completion.code) {
    return messageSheet(say("no_code"), h("p", { "data-testid": "vvb-no-code" }, say("no_code_help")), back);
  }
  return messageSheet(
    say("done"),
    h("p", { "data-testid": "vvb-done" }, say("done_help")),
    h("p", {}, say("code"), " ", h("strong", { class: "code", "data-testid": "vvb-code" }, completion.code)),
    h(
      "div",
      { class: "buttons" },
      completion.url && h("a", { class: "button primary", href: completion.url, rel: "noreferrer" }, say("hand_in")),
      back,
    ),
  );
}

export function packEndSheet(app, onBack) {
  const { say } = app.text;
  return messageSheet(
    say("pack_done"),
    h("section", { class: "important", "data-testid": "vvb-done" }, h("p", {}, say("pack_done_help"))),
    h(
      "div",
      { class: "buttons" },
      button(say("save_answers"), once(() => app.saveAnswers()), { class: "primary" }),
      button(say("go_back"), onBack, { key: "←" }),
    ),
  );
}
