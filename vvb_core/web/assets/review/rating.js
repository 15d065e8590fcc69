// A rating study's own parts: three scales beside the image, the real photos, and its guide.
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { ANSWER_KEYS } from "./keys.js";
import { focusAttributes, written } from "./questions.js";

const KINDS = ["plausibility", "likeness", "identity"];

/** `live` is false while a picture is on its way: then no question is in focus. */
export function drawRatings(round, live) {
  const { session, text, app } = round;
  const { screen } = session;
  const { name, category } = screen.image;
  const about = { region: app.plan.region, name, category };
  const scale = (question) => {
    const answer = session.answerTo(question.id);
    return h(
      "div",
      focusAttributes(round, question, live),
      h("h2", {}, text.say(`ask_${question.kind}`, about)),
      question.kind === "likeness" && photos(round),
      h("p", { class: "given" }, answer ? `${answer} · ${text.say(`answer_${answer}`)}` : text.say("not_rated")),
    );
  };
  return [
    h("div", { class: "heading" }, h("h1", {}, text.say("rate_title"))),
    screen.cells.flat().map(scale),
    written(round, screen.note, "your_note"),
    h("div", focusAttributes(round, screen.questions.at(-1), live), h("p", {}, text.say("happy_with_answers"))),
  ];
}

function photos(round) {
  const { session, pictures, text } = round;
  const photo = (key, place) => {
    const picture = pictures.ready(key);
    if (picture) picture.alt = text.say("photo_number", { number: place + 1 });
    return h("div", {}, picture);
  };
  const enlarge = (event) => {
    event.stopPropagation(); // Looking closer does not move the focus to this question.
    photosDialog(round);
  };
  return h("div", { class: "photos", onclick: enlarge }, session.screen.image.photos.map(photo));
}

export function photosDialog({ app, session, text, pictureUrl }) {
  const photo = (key, place) =>
    h("img", { src: pictureUrl(key, "screen"), alt: text.say("photo_number", { number: place + 1 }) });
  const body = h("div", { class: "large-photos", tabindex: "0" }, session.screen.image.photos.map(photo));
  openDialog(app, text.say("photos"), body, { size: "wide" });
}

/** What the welcome and the guide both say of the task. */
export function ratingTask({ text: { say }, plan }) {
  const point = (key) => h("li", {}, h("kbd", {}, key), say(`answer_${key}`));
  return [
    h("ul", {}, KINDS.map((kind) => h("li", {}, say(`means_${kind}`, { region: plan.region })))),
    h("ul", { class: "keys scale" }, Object.keys(ANSWER_KEYS.identity).map(point)),
    h("p", {}, say("rating_rule")),
  ];
}
