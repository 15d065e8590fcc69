// What is below the window waits, so that its layout and thumbnails delay nothing that is in view.

const SMALLEST_TILE_PX = { width: 125, height: 130 };
const WAIT_MS = 500;
const SIGNS_OF_USE = ["wheel", "keydown", "pointerdown"];

/** In tiles like those on show, since measuring new ones needs the very layout that is put off. */
export function measureRoom(scroller) {
  const box = scroller.getBoundingClientRect();
  const shown = scroller.querySelector(".vvb-tile")?.getBoundingClientRect();
  const tile = shown?.width ? shown : SMALLEST_TILE_PX;
  return { across: Math.ceil(box.width / tile.width), down: Math.ceil(box.height / tile.height) };
}

/** Resolves once the rest is shown too. */
export async function drawFirstScreenFirst(scroller, room) {
  const waiting = rowsOutOfView(scroller, room);
  for (const table of scroller.querySelectorAll("table")) {
    if (waiting.includes(table.tBodies[0].rows[0])) waiting.push(table);
  }
  for (const each of waiting) each.hidden = true;
  await loadedOrNeeded([...scroller.querySelectorAll("tr:not([hidden]) img")]);
  for (const each of waiting) each.hidden = false;
}

function rowsOutOfView(scroller, { across, down }) {
  let room = across * down;
  return [...scroller.querySelectorAll("tbody tr")].filter((row) => {
    const full = room <= 0;
    room -= Math.min(row.cells.length, across);
    return full;
  });
}

async function loadedOrNeeded(images) {
  const done = new AbortController();
  const next = (target, kind) =>
    new Promise((resolve) => target.addEventListener(kind, resolve, { capture: true, passive: true, signal: done.signal }));
  const loading = images.filter((image) => !image.complete);
  await Promise.race([
    Promise.all(loading.map((image) => Promise.race([next(image, "load"), next(image, "error")]))).then(afterFrame),
    new Promise((resolve) => setTimeout(resolve, WAIT_MS)),
    ...SIGNS_OF_USE.map((kind) => next(window, kind)),
  ]);
  done.abort();
}

export function afterFrame() {
  return new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
}
