// Zoom and pan by wheel, drag, pinch, double click or key. Zooming in fetches the full pixels.
import { fill, h } from "./dom.js";

const STEP = 1.6;
const TAP_PIXELS = 10;
const LEAST_PIXELS_IN_VIEW = 120;

export class Zoom {
  #pointers = new Map();
  #moved = 0;

  /** `onTap` is called for a click or a tap that moved nothing. */
  constructor(testId, onTap = () => {}) {
    this.layer = h("div", { class: "layer" });
    this.element = h("div", { class: "frame", "data-testid": testId }, this.layer);
    const on = (type, handler) => this.element.addEventListener(type, handler, { passive: false });
    on("wheel", (event) => {
      event.preventDefault();
      this.by(Math.exp(-event.deltaY / 400), event);
    });
    on("dblclick", (event) => this.toggle(event));
    on("click", () => this.#moved < TAP_PIXELS && this.fullUrl && onTap());
    on("pointerdown", (event) => {
      if (!this.#pointers.size) this.#moved = 0;
      this.element.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, event);
    });
    on("pointermove", (event) => this.#drag(event));
    on("pointerup", (event) => this.#pointers.delete(event.pointerId));
    on("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    this.show(h("div"));
  }

  /** `content` is a picture, or a message in its place. The same picture keeps its zoom. */
  show(content, fullUrl) {
    if (content === this.content) return;
    Object.assign(this, { content, fullUrl, full: null, scale: 1, x: 0, y: 0 });
    fill(this.layer, content);
    this.#place();
  }

  /** Whether the picture is drawn large enough to judge, and most of it is on the screen. */
  get isInView() {
    const box = this.element.getBoundingClientRect();
    const { offsetLeft, offsetTop, width, height } = visualViewport;
    const across = Math.min(box.right, offsetLeft + width) - Math.max(box.left, offsetLeft);
    const down = Math.min(box.bottom, offsetTop + height) - Math.max(box.top, offsetTop);
    return Math.min(across, down) >= LEAST_PIXELS_IN_VIEW && across * down >= (box.width * box.height) / 2;
  }

  step(direction) {
    this.by(STEP ** direction);
  }

  toggle(around) {
    if (this.scale > 1) return this.by(1 / this.scale);
    const toFullPixels = () => this.by(Math.max(2, this.#scaleOfFullPixels()) / this.scale, around);
    toFullPixels();
    // The true size is known only once the full picture is here.
    const guessed = this.scale;
    this.full?.addEventListener("load", () => this.scale === guessed && toFullPixels());
  }

  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.#place();
  }

  by(factor, around) {
    if (!this.fullUrl) return;
    const box = this.element.getBoundingClientRect();
    const x = around ? around.clientX - box.left - box.width / 2 : 0;
    const y = around ? around.clientY - box.top - box.height / 2 : 0;
    const scale = Math.min(Math.max(1, this.scale * factor), Math.max(6, 3 * this.#scaleOfFullPixels()));
    this.x = x + ((this.x - x) * scale) / this.scale;
    this.y = y + ((this.y - y) * scale) / this.scale;
    this.scale = scale;
    if (scale > 1) this.#loadFull();
    this.#place();
  }

  #scaleOfFullPixels() {
    const { naturalWidth, naturalHeight } = this.layer.firstChild;
    const { clientWidth, clientHeight } = this.element;
    return Math.max(naturalWidth / clientWidth, naturalHeight / clientHeight);
  }

  #loadFull() {
    if (this.full) return;
    const full = Object.assign(new Image(), { alt: this.content.alt, draggable: false });
    this.full = full;
    full.onload = () => this.full === full && fill(this.layer, full);
    full.onerror = () => {
      if (this.full === full) this.full = null;
    };
    full.src = this.fullUrl;
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    this.#moved += Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (!other) return this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    const gap = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY);
    this.by(gap(event) / (gap(before) || 1), other);
  }

  #place() {
    const within = (value, size) => {
      const most = (size * (this.scale - 1)) / 2;
      return Math.min(most, Math.max(-most, value));
    };
    const zoomed = this.scale > 1.001;
    this.x = zoomed ? within(this.x, this.element.clientWidth) : 0;
    this.y = zoomed ? within(this.y, this.element.clientHeight) : 0;
    this.layer.style.transform = zoomed ? `translate(${this.x}px, ${this.y}px) scale(${this.scale})` : "";
    this.element.classList.toggle("zoomed", zoomed);
  }
}
