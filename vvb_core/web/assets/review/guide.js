// The guide: what counts for each dimension, what is confused with it, and a drawn example.
import { isTouch } from "./device.js";
import { openDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { ratingTask } from "./rating.js";

const keysFor = (form) =>
  [
    [{ rating: "1 2 3 4 5", direct: "1 2 4" }[form] ?? "1 2 3 4", "keys_answer"],
    ["Enter", "next"],
    ["U", "undo"],
    ["↑ ↓", form === "evidence" ? "keys_cards" : "keys_questions"],
    ["← →", "keys_screens"],
    ["Z + −", "keys_zoom"],
    { rating: ["P", "photos"], evidence: ["A", "add"] }[form],
    ["N", "note"],
    ["F", "flag"],
    ["?", "guide"],
  ].filter(Boolean);

export function guideDialog(app, first) {
  const { say } = app.text;
  const isRating = app.plan?.form === "rating";
  const key = ([keys, label]) => h("li", {}, h("kbd", {}, keys), say(label));
  const body = [
    isRating ? ratingTask(app) : dimensions(app, first),
    app.plan?.instructions && [h("h3", {}, say("from_organiser")), h("p", { class: "typed" }, app.plan.instructions)],
    !isTouch() && [h("h3", {}, say("keys")), h("ul", { class: "keys" }, keysFor(app.plan?.form).map(key))],
    h("p", { class: "small" }, say(isRating ? "rating_translation" : "translation")),
  ];
  openDialog(app, say("guide"), body, { size: "wide" }).dataset.guide = "";
}

function dimensions(app, first) {
  const { guide, say } = app.text;
  const [tabs, page] = [h("div", { class: "buttons" }), h("div")];
  const show = (code) => {
    for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.value === code);
    fill(page, dimensionPage(app, guide.dimensions[code]));
  };
  fill(tabs, app.dimensions.map((code) => button(guide.dimensions[code].name, () => show(code), { value: code })));
  show(first ?? app.dimensions[0]);
  return [tabs, page, h("h3", {}, say("rules")), h("ul", {}, guide.rules.map((rule) => h("li", {}, rule)))];
}

function dimensionPage(app, card) {
  const { say } = app.text;
  const example = ([orientation, { name, meaning }]) =>
    h(
      "figure",
      {},
      h("img", { src: app.source.drawingUrl(orientation), alt: say("example_of", { orientation: name }), width: 768, height: 576 }),
      h("figcaption", {}, h("strong", {}, name), h("p", {}, meaning)),
    );
  return [
    h("h3", {}, card.question),
    h("div", { class: "examples" }, Object.entries(card.orientations).map(example)),
    h("p", {}, h("strong", {}, say("not_enough")), " ", card.not_enough),
    h("p", {}, h("strong", {}, say("confused_with")), " ", card.confusions),
  ];
}
