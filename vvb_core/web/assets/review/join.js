// Takes a seat through a study's open link, then goes on to the review screen.
import { fetchInTime, persistently, posting, readReply } from "./api.js";
import { fill, h } from "./dom.js";
import { newId } from "./journal.js";
import { Text } from "./text.js";

const root = document.querySelector(".vvb-review");
const text = new Text(JSON.parse(document.getElementById("contents").textContent).languages);
const asked = new URLSearchParams(location.search);
// With the same `attempt`, a request that is sent again gets the same seat.
const joining = { participant: asked.get("PROLIFIC_PID"), region: asked.get("region"), attempt: newId() };

function show(message) {
  text.label(root);
  const languages = text.chooser(() => show(message));
  const status = h("p", { role: "status" }, text.say(message));
  fill(root, h("main", { class: "sheet" }, h("h1", {}, text.say("title")), status, languages));
}

/** The address of the seat's own page, to which the server redirects. */
async function takeSeat() {
  const reply = await fetchInTime("join", location.pathname, posting(joining));
  if (!reply.ok) readReply(reply);
  const { origin, pathname } = new URL(reply.url);
  if (origin !== location.origin || !/\/review\/\w+\/$/.test(pathname)) throw new Error("Something else answered.");
  return reply.url;
}

show("join_finding");
persistently(takeSeat, () => show("join_waiting")).then(
  (seat) => location.replace(seat),
  ({ reason }) => show(`${reason === "disk" ? "refused" : "join"}_${reason}`),
);
