// The review screen as a page of its own, which is what a reviewer's link opens.
import { ReviewApp } from "./app.js";
import { Link } from "./link.js";

new ReviewApp(document.querySelector(".vvb-review"), new Link(new URL(".", location.href))).load();
