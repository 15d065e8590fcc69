// The review screen as a file of its own, which is what a pack opens.
import { ReviewApp } from "./app.js";
import { Pack } from "./pack.js";

const contents = JSON.parse(document.getElementById("contents").textContent);
new ReviewApp(document.querySelector(".vvb-review"), new Pack(contents)).load();
