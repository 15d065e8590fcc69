// The guide: what counts for each dimension, what is confused with it, and a drawn example.
import { openDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";

const KEYS = [
  ["1 2 3 4", "keys_answer"],
  ["Enter", "next"],
  ["U", "undo"],
  ["↑ ↓", "keys_cards"],
  ["← →", "keys_screens"],
  ["Z + −", "keys_zoom"],
  ["A", "add"],
  ["N", "note"],
  ["F", "flag"],
  ["?", "guide"],
];

export function guideDialog(app, first) {
  const { guide, say } = app.text;
  const [tabs, page] = [h("div", { class: "buttons" }), h("div")];
  const show = (code) => {
    for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.value === code);
    fill(page, dimensionPage(app, guide.dimensions[code]));
  };
  fill(tabs, Object.entries(guide.dimensions).map(([code, { name }]) => button(name, () => show(code), { value: code })));
  show(first ?? Object.keys(guide.dimensions)[0]);
  const body = [
    tabs,
    page,
    h("h3", {}, say("rules")),
    h("ul", {}, guide.rules.map((rule) => h("li", {}, rule))),
    app.plan?.instructions && [h("h3", {}, say("from_organiser")), h("p", { class: "typed" }, app.plan.instructions)],
    h("h3", {}, say("keys")),
    h("ul", { class: "keys" }, KEYS.map(([keys, label]) => h("li", {}, h("kbd", {}, keys), say(label)))),
    h("p", { class: "small" }, say("translation")),
  ];
  openDialog(app, say("guide"), body, { wide: true }).dataset.guide = "";
}

function dimensionPage(app, card) {
  const { say } = app.text;
  const example = ([orientation, { name, meaning }]) =>
    h(
      "figure",
      {},
      h("img", { src: app.drawingUrl(orientation), alt: say("example_of", { orientation: name }), width: 768, height: 576 }),
      h("figcaption", {}, h("strong", {}, name), h("p", {}, meaning)),
    );
  return [
    h("h3", {}, card.question),
    h("div", { class: "examples" }, Object.entries(card.orientations).map(example)),
    h("p", {}, h("strong", {}, say("not_enough")), " ", card.not_enough),
    h("p", {}, h("strong", {}, say("confused_with")), " ", card.confusions),
  ];
}
