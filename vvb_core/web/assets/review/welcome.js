// The first page: the task, the organiser's words, and what the reviewer must agree to or choose.
import { button, h } from "./dom.js";
import { ANSWER_KEYS } from "./keys.js";
import { ratingTask } from "./rating.js";
import { messageSheet } from "./sheets.js";

/** Keeps what has been ticked, so that a change of language does not forget it. */
export class Welcome {
  #ticked = { region: false, consent: false };
  #group = null;

  constructor(app, { onStart, onDecline }) {
    Object.assign(this, { app, onStart, onDecline });
  }

  draw() {
    const { app } = this;
    const { plan, source } = app;
    const { say } = app.text;
    const { region } = plan;
    const agreed = () => this.onStart({ consented: Boolean(plan.consent), region, group: this.#group });
    this.start = button(say(plan.practice ? "start_practice" : "start"), agreed, {
      class: "primary",
      "data-testid": "vvb-start",
    });
    this.#check();
    return messageSheet(
      say("welcome"),
      region ? [h("p", {}, say("welcome_rating", { images: plan.images.length, region })), ratingTask(app)] : evidenceTask(app),
      source.isPack
        ? h("section", { class: "important" }, h("h2", {}, say("pack_title")), h("p", {}, say("welcome_pack")))
        : h("p", {}, say("welcome_saving")),
      plan.instructions && h("section", {}, h("h2", {}, say("from_organiser")), h("p", { class: "typed" }, plan.instructions)),
      region && this.#toTick("region", say("your_region"), say("region_help", { region }), say("region_confirmed", { region })),
      plan.consent && this.#toTick("consent", say("consent"), plan.consent, say("consent_given")),
      plan.groups.length > 0 && this.#groups(),
      h(
        "div",
        { class: "buttons" },
        this.start,
        button(say("read_guide"), () => app.openGuide(), { key: "?" }),
        source.isPack && button(say("load_answers"), () => app.chrome.filePicker.click()),
        (plan.consent || region) && button(say("decline"), this.onDecline, { "data-testid": "vvb-decline" }),
      ),
      h("p", { class: "small" }, say(region ? "rating_translation" : "translation")),
    );
  }

  #check() {
    const { plan } = this.app;
    const unticked = Object.entries(this.#ticked).some(([name, ticked]) => plan[name] && !ticked);
    this.start.disabled = unticked || (plan.groups.length > 0 && this.#group === null);
  }

  #toTick(name, title, words, agreement) {
    const onchange = (event) => {
      this.#ticked[name] = event.target.checked;
      this.#check();
    };
    const box = h("input", { type: "checkbox", checked: this.#ticked[name], onchange });
    return h("section", {}, h("h2", {}, title), h("p", { class: "typed" }, words), h("label", { class: "agree" }, box, agreement));
  }

  #groups() {
    const { plan, text } = this.app;
    const choice = (group) => {
      const onchange = () => {
        this.#group = group;
        this.#check();
      };
      const radio = h("input", { type: "radio", name: "group", checked: group === this.#group, onchange });
      return h("label", { class: "agree" }, radio, group);
    };
    const question = plan.group_question || text.say("your_group");
    return h("section", { role: "radiogroup", "aria-label": question }, h("h2", {}, question), plan.groups.map(choice));
  }
}

function evidenceTask({ plan, dimensions, text: { say, guide } }) {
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
  const screens = plan.images.flatMap((image) => image.screens).length;
  return [
    h("p", {}, say("welcome_task", { images: plan.images.length, screens })),
    h("ul", { class: "topics" }, dimensions.map((code) => h("li", { class: "tag" }, guide.dimensions[code].name))),
    h("p", {}, say(`welcome_${kind}`)),
    h("ul", { class: "meanings" }, Object.entries(ANSWER_KEYS[kind]).map(meaning)),
    plan.audit && h("p", {}, say("welcome_audit")),
  ];
}
