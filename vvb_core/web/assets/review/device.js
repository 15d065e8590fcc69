// What kind of screen this is. The style sheet follows `data-layout`, so it is decided here alone.
const LAYOUTS = {
  sideways: matchMedia("(max-height: 480px) and (min-aspect-ratio: 4/3)"),
  upright: matchMedia("(max-width: 640px)"),
};
const TOUCH = matchMedia("(pointer: coarse)");

/** "upright" or "sideways" on a phone; undefined on anything larger. */
export function phoneLayout() {
  return Object.keys(LAYOUTS).find((name) => LAYOUTS[name].matches);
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
  for (const query of Object.values(LAYOUTS)) {
    query.addEventListener("change", () => {
      mark();
      onChange();
    });
  }
}
