// The dialog over the grid: one image with its evidence, or the pinned ones side by side.
import { focusTile } from "./focus.js";

const REQUEST_LEAVES_MS = 10;

export class Viewer {
  constructor(grid) {
    this.grid = grid;
    this.dialog = grid.root.querySelector("dialog");
    this.body = grid.part("viewer-body");
    this.samples = [];
    this.listen();
  }

  open(samples) {
    this.samples = samples;
    this.body.ariaBusy = true;
    this.grid.ask({ sample: samples, page: this.pageToKeep }, { viewerAlone: true });
    // Opening a dialog restyles the whole page. The server can work meanwhile.
    setTimeout(() => this.samples === samples && this.show(samples), REQUEST_LEAVES_MS);
  }

  close() {
    const tile = this.tileOf(this.samples[0]);
    this.hide();
    if (tile) focusTile(tile);
    this.grid.ask({ sample: [], page: this.pageToKeep }, { viewerAlone: true });
  }

  get pageToKeep() {
    const { data, unanswered } = this.grid;
    return unanswered?.parameters.page ?? (data.page > 1 ? [data.page] : []);
  }

  update() {
    const { opened, viewer, maySave, mayRemove } = this.grid.data;
    if (!opened.length) return this.dialog.open && this.hide();
    this.show(opened);
    this.grid.part("save-sample").hidden = !maySave;
    this.grid.part("remove-sample").hidden = !mayRemove;
    this.body.ariaBusy = false;
    if (viewer === this.html) return;
    this.body.innerHTML = this.html = viewer;
    this.body.scrollTo(0, 0);
  }

  show(samples) {
    const { part } = this.grid;
    this.samples = samples;
    part("viewer-title").textContent = samples.length > 1 ? "Side by side" : "Evidence";
    this.dialog.classList.toggle("comparing", samples.length > 1);
    part("previous-sample").disabled = !this.neighbour(-1);
    part("next-sample").disabled = !this.neighbour(1);
    if (!this.dialog.open) this.dialog.showModal();
  }

  hide() {
    this.samples = [];
    this.body.innerHTML = this.html = "";
    this.dialog.close();
  }

  tileOf(sample) {
    return this.grid.tiles.find((tile) => tile.dataset.sample === sample);
  }

  neighbour(step) {
    const samples = this.grid.tiles.map((tile) => tile.dataset.sample);
    const place = this.samples.length === 1 ? samples.indexOf(this.samples[0]) : -1;
    return place < 0 ? undefined : samples[place + step];
  }

  step(step) {
    const sample = this.neighbour(step);
    if (!sample) return;
    this.body.focus(); // The button that was pressed may be about to be disabled.
    this.open([sample]);
  }

  pin() {
    if (this.samples.length === 1) this.grid.marks.toggle("pin", this.samples[0]);
  }

  listen() {
    const { part } = this.grid;
    part("close-viewer").onclick = () => this.close();
    part("previous-sample").onclick = () => this.step(-1);
    part("next-sample").onclick = () => this.step(1);
    part("pin-sample").onclick = () => this.pin();
    part("save-sample").onclick = () => {
      const samples = this.samples;
      this.close();
      this.grid.component.setTriggerValue("save", samples);
    };
    part("remove-sample").onclick = () => this.grid.component.setTriggerValue("remove", this.samples[0]);
    // Not the close event: that comes later, by when another image may have been opened.
    this.dialog.oncancel = (event) => {
      event.preventDefault();
      this.close();
    };
    this.dialog.onclick = (event) => {
      if (event.target === this.dialog) this.close();
    };
    this.dialog.onkeydown = (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === "ArrowLeft") this.step(-1);
      else if (event.key === "ArrowRight") this.step(1);
      else if (event.code === "KeyP") this.pin();
    };
  }
}
