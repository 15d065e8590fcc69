// What kind of screen this is. The style sheet follows `data-layout`, so it is decided here alone.
const SMALL = matchMedia("(max-width: 640px), (max-height: 480px), (max-width: 860px) and (max-height: 760px)");
const WIDE = matchMedia("(min-aspect-ratio: 6/5)");
const TOUCH = matchMedia("(pointer: coarse)");

/** "upright" or "sideways" on a phone or in a small window; undefined on anything larger. */
export function phoneLayout() {
  if (SMALL.matches) return WIDE.matches ? "sideways" : "upright";
}

export function isTouch() {
  return TOUCH.matches;
}

/** Marks `root` now and whenever the layout changes, and then calls `onChange`. */
export function followLayout(root, onChange) {
  const mark = () => {
    if (phoneLayout()) root.dataset.layout = phoneLayout();
    else delete root.dataset.layout;
  };
  mark();
  for (const query of [SMALL, WIDE]) {
    query.addEventListener("change", () => {
      if (root.dataset.layout === phoneLayout()) return;
      mark();
      onChange();
    });
  }
}
