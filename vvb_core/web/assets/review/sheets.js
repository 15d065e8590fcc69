// The pages before and after the screens: the welcome, the end, and plain messages.
import { button, h } from "./dom.js";
import { ANSWER_KEYS } from "./keys.js";
import { ratingTask } from "./rating.js";

export function messageSheet(title, ...body) {
  return h("main", { class: "sheet", tabindex: "0" }, h("h1", {}, title), body);
}

export function welcomeSheet(app, onStart) {
  const { plan } = app;
  const { say } = app.text;
  const { region } = plan;
  const start = button(say(plan.practice ? "start_practice" : "start"), onStart, {
    class: "primary",
    "data-testid": "vvb-start",
  });
  const boxes = [];
  const toTick = (title, words, agreement) => {
    const onchange = () => (start.disabled = !boxes.every((each) => each.checked));
    const box = h("input", { type: "checkbox", onchange });
    boxes.push(box);
    start.disabled = true;
    return h("section", {}, h("h2", {}, title), h("p", { class: "typed" }, words), h("label", { class: "agree" }, box, agreement));
  };
  return messageSheet(
    say("welcome"),
    region ? [h("p", {}, say("welcome_rating", { images: plan.images.length, region })), ratingTask(app)] : evidenceTask(app),
    h("p", {}, say("welcome_saving")),
    plan.instructions && h("section", {}, h("h2", {}, say("from_organiser")), h("p", { class: "typed" }, plan.instructions)),
    region && toTick(say("your_region"), say("region_help", { region }), say("region_confirmed", { region })),
    plan.consent && toTick(say("consent"), plan.consent, say("consent_given")),
    h("div", { class: "buttons" }, start, button(say("read_guide"), () => app.openGuide(), { key: "?" })),
    h("p", { class: "small" }, say(region ? "rating_translation" : "translation")),
  );
}

function evidenceTask({ plan, text: { say } }) {
  const kind = plan.form === "direct" ? "orientation" : plan.depth === "quick" ? "cell" : "card";
  const meaning = ([key, answer]) =>
    h(
      "li",
      {},
      h("kbd", {}, key),
      h("strong", {}, say(`${kind === "cell" ? "cell" : "answer"}_${answer}`)),
      " ",
      kind !== "cell" && h("span", {}, say(`means_${answer}`)),
    );
  return [
    h("p", {}, say("welcome_task", { images: plan.images.length })),
    h("p", {}, say(`welcome_${kind}`)),
    h("ul", { class: "meanings" }, Object.entries(ANSWER_KEYS[kind]).map(meaning)),
    plan.audit && h("p", {}, say("welcome_audit")),
  ];
}

export function practiceOverSheet({ say }, onStart) {
  const start = button(say("start"), onStart, { class: "primary", "data-testid": "vvb-begin" });
  return messageSheet(say("practice_over"), h("p", {}, say("practice_over_help")), start);
}

/** `completion` is undefined until the server has every answer. */
export function endSheet({ say }, completion, onBack) {
  const back = onBack && button(say("go_back"), onBack, { key: "←" });
  if (!completion) return messageSheet(say("almost_done"), h("p", {}, say("almost_done_help")), back);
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
