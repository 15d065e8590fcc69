// The review screen as a Streamlit component. Answers go through the outbox, not the websocket.
import { fetchInTime, persistently } from "./api.js";
import { ReviewApp } from "./app.js";
import { h } from "./dom.js";
import { Link } from "./link.js";

export default async function mount({ parentElement, data }) {
  if (parentElement.querySelector(".vvb-review")) return; // Streamlit calls again on each rerun.
  const root = h("div", { class: "vvb-review embedded", "data-theme": data.theme });
  parentElement.append(root);
  const entered = await persistently(() => fetchInTime("link", new URL(data.link, document.baseURI)));
  await new ReviewApp(root, new Link(new URL(entered.url))).load();
}
