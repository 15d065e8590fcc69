// Keys by what is printed on them under a Latin layout, and by their place under any other:
// a Thai or Hindi layout, or an input method, sends other characters for the same keys.
const BY_PLACE = {
  Slash: "?",
  Equal: "+",
  Minus: "-",
  NumpadAdd: "+",
  NumpadSubtract: "-",
  NumpadEnter: "Enter",
};
const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const TOGETHER_MS = 40;

/** Calls `onKey` with each key that has a name here, its event, and whether it was a slip. */
export function listenToKeys(onKey) {
  let held = null;
  document.addEventListener("keydown", (event) => {
    const key = !event.defaultPrevented && keyOf(event);
    if (!key) return;
    const isAnswer = /^\d$/.test(key);
    // A key that is held down answers once, and so does a finger that catches two keys.
    const isSecond = isAnswer && held && held.code !== event.code && event.timeStamp - held.timeStamp < TOGETHER_MS;
    held = isAnswer ? event : null;
    onKey(key, event, event.repeat || Boolean(isSecond));
  });
  document.addEventListener("keyup", () => {
    held = null;
  });
}

/** "1", "u", "Enter", "ArrowLeft", "?" and so on; undefined for a key that is not ours. */
function keyOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const target = event.composedPath()[0];
  if (target.matches?.("input, textarea, select, [contenteditable=true]")) return undefined;
  if (event.key === "Enter" && target.matches?.("button, a, summary")) return undefined;
  if (ARROWS.includes(event.key)) return event.shiftKey ? `Shift+${event.key}` : event.key;
  if (event.key === "+" && event.shiftKey) return "+"; // Shift+1 on some layouts: not an answer.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  if (digit) return digit[1];
  if (/^[a-z0-9?+-]$/i.test(event.key)) return event.key.toLowerCase();
  return /^Key([A-Z])$/.exec(event.code)?.[1].toLowerCase() ?? BY_PLACE[event.code] ?? event.code;
}

const SCALE = { 1: "1", 2: "2", 3: "3", 4: "4", 5: "5" };

export const ANSWER_KEYS = {
  card: { 1: "holds", 2: "not_visible", 3: "not_warranted", 4: "unsure" },
  cell: { 1: "holds", 2: "not_visible", 3: "not_warranted", 4: "unsure" },
  orientation: { 1: "yes", 2: "no", 4: "unsure" },
  plausibility: SCALE,
  likeness: SCALE,
  identity: SCALE,
  confirm: {},
};
