// Once the page is drawn: its size, and the letters that no font on this machine has.
(async () => {
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  await document.fonts.ready;
  const canvas = new OffscreenCanvas(40, 40).getContext("2d", { willReadFrequently: true });
  canvas.font = `24px ${getComputedStyle(document.body).fontFamily}`;
  const drawn = (character) => {
    canvas.clearRect(0, 0, 40, 40);
    canvas.fillText(character, 4, 30);
    return canvas.getImageData(0, 0, 40, 40).data.join();
  };
  // No font has this code point, so it shows what a missing letter looks like.
  const missing = drawn("\u{10FFFD}");
  const letters = new Set(document.body.innerText.match(/(?![\u0020-\u00ff])\p{L}/gu));
  const { width, height } = document.body.getBoundingClientRect();
  return {
    width: Math.ceil(width),
    height: Math.ceil(height),
    undrawable: [...letters].filter((letter) => drawn(letter) === missing),
  };
})();
