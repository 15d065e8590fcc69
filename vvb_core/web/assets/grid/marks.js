// Images pinned to compare, and picked for a study. They last across filters, pages and reloads.

const LABELS = { pin: "Pin", pick: "Pick" };

export class Marks {
  constructor(grid) {
    this.grid = grid;
    const { part } = grid;
    part("compare").onclick = () => grid.viewer.open([...this.marked.pin]);
    part("unpin").onclick = () => this.change(() => this.marked.pin.clear());
    part("unpick").onclick = () => this.change(() => this.marked.pick.clear());
    part("pick-page").onclick = () =>
      this.change(() => grid.tiles.forEach((tile) => this.marked.pick.add(tile.dataset.sample)));
    part("start-study").onclick = () =>
      grid.component.setTriggerValue("start_study", [...this.marked.pick]);
  }

  get kinds() {
    return this.grid.data.mayPick ? ["pin", "pick"] : ["pin"];
  }

  update() {
    const key = `vvb-marks:${this.grid.data.scope}`;
    if (key !== this.key) {
      const { pin, pick } = JSON.parse(sessionStorage.getItem(key) ?? "{}");
      this.key = key;
      this.marked = { pin: new Set(pin), pick: new Set(pick) };
    }
    this.draw();
  }

  toggle(kind, sample) {
    if (!this.kinds.includes(kind)) return;
    const marked = this.marked[kind];
    this.change(() => {
      if (!marked.delete(sample)) marked.add(sample);
      // One pin too many lets go of the oldest.
      if (kind === "pin" && marked.size > this.grid.data.maxCompared) marked.delete([...marked][0]);
    });
  }

  change(action) {
    action();
    const { pin, pick } = this.marked;
    sessionStorage.setItem(this.key, JSON.stringify({ pin: [...pin], pick: [...pick] }));
    this.draw();
  }

  draw() {
    const { part, tiles, data } = this.grid;
    for (const tile of tiles) {
      for (const kind of this.kinds) {
        const button = tile.querySelector(`[data-mark="${kind}"]`) ?? addButton(tile, kind);
        button.ariaPressed = this.marked[kind].has(tile.dataset.sample);
      }
    }
    const [pins, picks] = [this.marked.pin.size, this.marked.pick.size];
    part("pins").hidden = !pins;
    part("compare").disabled = pins < 2;
    part("compare").textContent = pins < 2 ? "Pin one more to compare" : `Compare ${pins} pinned`;
    part("picks").hidden = !picks || !data.mayPick;
    part("start-study").textContent = `Start a study with the picked images (${picks})`;
    part("pin-sample").ariaPressed = this.marked.pin.has(data.opened[0]);
  }
}

function addButton(tile, kind) {
  const button = document.createElement("button");
  button.dataset.mark = kind;
  button.textContent = LABELS[kind];
  button.tabIndex = -1;
  return tile.appendChild(button);
}
