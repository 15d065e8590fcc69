// The review screen as a Streamlit component. Answers go through the outbox, not the websocket.
import { ReviewApp } from "./app.js";
import { h } from "./dom.js";

export default async function mount({ parentElement, data }) {
  if (parentElement.querySelector(".vvb-review")) return; // Streamlit calls again on each rerun.
  const root = h("div", { class: "vvb-review embedded", "data-theme": data.theme });
  parentElement.append(root);
  const entered = await fetch(new URL(data.link, document.baseURI));
  await new ReviewApp(root, new URL(entered.url)).load();
}
