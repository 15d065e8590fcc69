// The review screen as a page of its own, which is what a reviewer's link opens.
import { ReviewApp } from "./app.js";

new ReviewApp(document.querySelector(".vvb-review"), new URL(".", location.href)).load();
