// Keyboard movement. The grid is one stop for Tab; arrows move between its images.

export function rememberFocus(scroller, tile) {
  for (const button of scroller.querySelectorAll('.vvb-open[tabindex="0"]')) button.tabIndex = -1;
  tile.querySelector(".vvb-open").tabIndex = 0;
}

export function focusTile(tile) {
  const button = tile.querySelector(".vvb-open");
  button.focus({ preventScroll: true });
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Whether the key is one that moves. */
export function moveFocus(tiles, from, key) {
  const moves = {
    ArrowLeft: () => tiles[tiles.indexOf(from) - 1],
    ArrowRight: () => tiles[tiles.indexOf(from) + 1],
    ArrowUp: () => nearest(tiles, from, -1),
    ArrowDown: () => nearest(tiles, from, 1),
    Home: () => tiles[0],
    End: () => tiles.at(-1),
  };
  const target = moves[key]?.();
  if (target) focusTile(target);
  return key in moves;
}

// By position on screen, since cells can be empty or crowded and blocks can lie side by side.
function nearest(tiles, from, direction) {
  const origin = from.getBoundingClientRect();
  let best = { distance: Infinity };
  for (const tile of tiles) {
    const box = tile.getBoundingClientRect();
    const along = (box.top - origin.top) * direction;
    const distance = along + Math.abs(box.left - origin.left);
    if (along > origin.height / 2 && distance < best.distance) best = { distance, tile };
  }
  return best.tile;
}
