// The grid in the browser. The server draws the HTML; this moves about in it and asks for more.
import { afterFrame, drawFirstScreenFirst, measureRoom } from "./first-screen.js";
import { moveFocus, rememberFocus } from "./focus.js";
import { Marks } from "./marks.js";
import { Viewer } from "./viewer.js";

const LOWEST_GRID_PX = 380;
const RESTING_MS = 120;

export default function draw(component) {
  const root = component.parentElement.querySelector(".vvb-grid");
  root.grid ??= new Grid(root);
  root.grid.update(component);
}

/** Null if it cannot be had; Streamlit's own answer then says why. */
async function fetchData(route, query) {
  const pairs = Object.entries(query).flatMap(([name, values]) => values.map((each) => [name, each]));
  try {
    return await (await fetch(`${route}?${new URLSearchParams(pairs)}`)).json();
  } catch {
    return null;
  }
}

class Grid {
  constructor(root) {
    this.root = root;
    this.part = (id) => root.querySelector(`#${id}`);
    this.data = {};
    this.unanswered = null;
    this.marks = new Marks(this);
    this.viewer = new Viewer(this);
    this.listen();
    this.main = root.getRootNode().host.closest('[data-testid="stMain"]') ?? root;
    new ResizeObserver(() => this.fillWindow()).observe(this.main);
  }

  get tiles() {
    return [...this.part("scroller").querySelectorAll(".vvb-tile")];
  }

  // A route answers in a fraction of a rerun's time, so Streamlit is told afterwards, for the URL.
  // It may merge quick requests, so each one repeats those that it has not answered.
  async ask(parameters, { viewerAlone = false } = {}) {
    const serial = Math.max(Date.now(), (this.unanswered?.serial ?? 0) + 1);
    const request = { serial, parameters: { ...this.unanswered?.parameters, ...parameters } };
    this.unanswered = request;
    this.tilesAreBehind ||= !viewerAlone;
    const route = this.tilesAreBehind ? "grid-data" : "grid-viewer";
    const data = await fetchData(route, { ...this.data.query, ...request.parameters });
    if (this.unanswered !== request) return;
    if (data) this.show({ ...this.data, ...data });
    await Promise.all([afterFrame(), this.firstScreen]); // A rerun would hold up the thumbnails.
    if (this.unanswered === request && this.root.isConnected) this.component.setStateValue("request", request);
  }

  update(component) {
    this.component = component;
    if (this.unanswered && component.data.answered !== this.unanswered.serial) return;
    this.unanswered = null;
    this.show(component.data);
  }

  show(data) {
    const before = this.data;
    this.data = data;
    this.tilesAreBehind = false;
    if (data.counts !== before.counts) this.drawCounts();
    this.fillWindow();
    if (data.blocks !== before.blocks) this.drawBlocks(before);
    this.part("summary").textContent = data.summary;
    this.part("pages").textContent = data.pages.toLocaleString("en");
    Object.assign(this.part("page"), { max: data.pages, value: data.page });
    this.part("previous-page").disabled = data.page === 1;
    this.part("next-page").disabled = data.page === data.pages;
    this.marks.update();
    this.viewer.update();
  }

  drawCounts() {
    const focused = this.root.getRootNode().activeElement?.dataset.filter;
    this.part("counts").innerHTML = this.data.counts;
    if (focused) this.root.querySelector(`[data-filter="${focused}"]`)?.focus();
  }

  drawBlocks(before) {
    const scroller = this.part("scroller");
    const hadFocus = scroller.contains(this.root.getRootNode().activeElement);
    const [first, scrolled] = [this.tiles[0]?.dataset.sample, scroller.scrollTop > 0];
    const room = measureRoom(scroller);
    scroller.innerHTML = this.data.blocks;
    const [tile] = this.tiles;
    const staysPut = before.page === this.data.page && tile?.dataset.sample === first;
    if (!(staysPut && scrolled)) this.firstScreen = drawFirstScreenFirst(scroller, room);
    if (!staysPut) scroller.scrollTo(0, 0);
    if (tile) rememberFocus(scroller, tile);
    if (hadFocus) tile?.querySelector(".vvb-open").focus();
    this.showPrompt(null);
  }

  // Headings can only stick inside a box that scrolls, so the grid takes the rest of the window.
  fillWindow() {
    const top = this.root.getBoundingClientRect().top + this.main.scrollTop;
    this.root.style.height = `${Math.max(LOWEST_GRID_PX, window.innerHeight - top - 12)}px`;
  }

  showPrompt(tile) {
    const { prompt, language } = tile?.querySelector(".vvb-open").dataset ?? {};
    const keys = `Arrows move · Enter opens · P pins${this.data.mayPick ? " · X picks" : ""}`;
    this.part("prompt").textContent = tile ? prompt || "The prompt is not known." : keys;
    this.part("prompt").lang = prompt ? language : "en";
  }

  // The server keeps what it has read, so the image that someone rests on then opens sooner.
  pointAt(tile) {
    this.showPrompt(tile);
    clearTimeout(this.resting);
    const sample = tile?.dataset.sample;
    if (!sample || sample === this.readAhead) return;
    this.resting = setTimeout(() => {
      if (this.unanswered || this.viewer.samples.length) return;
      this.readAhead = sample;
      fetchData("grid-viewer", { ...this.data.query, sample: [sample] });
    }, RESTING_MS);
  }

  turnTo(page) {
    const wanted = Math.min(Math.max(Math.round(page) || 1, 1), this.data.pages);
    this.ask({ page: wanted > 1 ? [wanted] : [] });
  }

  turnBy(pages) {
    const asked = this.unanswered?.parameters.page;
    this.turnTo((asked ? (asked[0] ?? 1) : this.data.page) + pages);
  }

  toggleState(state) {
    const states = new Set(this.unanswered?.parameters.state ?? this.data.states);
    if (!states.delete(state)) states.add(state);
    this.ask({ state: [...states], page: [] });
  }

  listen() {
    const scroller = this.part("scroller");
    const tileOf = (event) => event.target.closest(".vvb-tile");
    // Errors do not bubble, so they are caught on the way down. The label lies under the image.
    this.root.addEventListener("error", (event) => (event.target.hidden = true), true);
    this.part("previous-page").onclick = () => this.turnBy(-1);
    this.part("next-page").onclick = () => this.turnBy(1);
    this.part("page").onchange = (event) => this.turnTo(event.target.valueAsNumber);
    this.part("counts").onclick = (event) => {
      const state = event.target.closest("[data-filter]")?.dataset.filter;
      if (state) this.toggleState(state);
    };
    scroller.onpointerover = (event) => this.pointAt(tileOf(event));
    scroller.onpointerleave = () => this.pointAt(null);
    scroller.addEventListener("focusin", (event) => {
      if (tileOf(event)) rememberFocus(scroller, tileOf(event));
      this.pointAt(tileOf(event));
    });
    scroller.onclick = (event) => {
      const { mark } = event.target.dataset;
      if (mark) this.marks.toggle(mark, tileOf(event).dataset.sample);
      else if (event.target.closest(".vvb-open")) this.viewer.open([tileOf(event).dataset.sample]);
    };
    scroller.onkeydown = (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || !tileOf(event)) return;
      if (this.press(event, tileOf(event))) event.preventDefault();
    };
  }

  // Letters go by their place on the keyboard, so that they work under any layout.
  press({ key, code }, tile) {
    if (code === "KeyP") this.marks.toggle("pin", tile.dataset.sample);
    else if (code === "KeyX") this.marks.toggle("pick", tile.dataset.sample);
    else if (key === "PageDown") this.turnBy(1);
    else if (key === "PageUp") this.turnBy(-1);
    else return moveFocus(this.tiles, tile, key);
    return true;
  }
}
