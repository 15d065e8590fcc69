// What is below the window waits, so that its layout and thumbnails delay nothing that is in view.

const SMALLEST_TILE_PX = { width: 125, height: 130 };
const WAIT_MS = 500;
const SIGNS_OF_USE = ["wheel", "keydown", "pointerdown"];

export function drawFirstScreenFirst(scroller, box) {
  const waiting = rowsOutOfView(scroller, box);
  for (const table of scroller.querySelectorAll("table")) {
    if (waiting.includes(table.tBodies[0].rows[0])) waiting.push(table);
  }
  for (const each of waiting) each.hidden = true;

  const done = new AbortController();
  const reveal = () => {
    for (const each of waiting) each.hidden = false;
    done.abort();
  };
  setTimeout(reveal, WAIT_MS);
  for (const kind of SIGNS_OF_USE) {
    scroller.addEventListener(kind, reveal, { capture: true, passive: true, signal: done.signal });
  }
}

// Estimated by counting cells, since measuring would need the very layout that is being put off.
function rowsOutOfView(scroller, { width, height }) {
  const across = Math.ceil(width / SMALLEST_TILE_PX.width);
  let room = across * Math.ceil(height / SMALLEST_TILE_PX.height);
  return [...scroller.querySelectorAll("tbody tr")].filter((row) => {
    const full = room <= 0;
    room -= Math.min(row.cells.length, across);
    return full;
  });
}
