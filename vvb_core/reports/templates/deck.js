// The presentation in the browser. A classic script, because file:// refuses to load modules.

const STEP_KEYS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
const SENTENCE_SIZES = ["100%", "92%", "84%", "76%", "68%", "60%"];
const NARROWEST_CHART_PX = { besideSentences: 760, alone: 1000 };
const SMALLEST_CHART_SCALE = 0.8;

/**
 * `host` says where the deck lives: `plotlyUrl` has the library, `step` is the first to show,
 * and `remember(step)` writes one into the address. Returns a function that stops the deck.
 */
function startDeck(deck, host) {
  const steps = [...deck.querySelectorAll(".vvb-step")];
  const viewer = deck.querySelector("dialog");
  let current = 0;

  function show(number) {
    current = Math.min(Math.max(Math.trunc(number) || 1, 1), steps.length);
    steps.forEach((step, place) => (step.hidden = place + 1 !== current));
    deck.querySelector(".vvb-place").textContent = `${current} / ${steps.length}`;
    deck.querySelector(".vvb-source").textContent = steps[current - 1].dataset.source;
    host.remember(current);
    fitStep();
  }

  function fitStep() {
    const frame = steps[current - 1].querySelector(".vvb-figure");
    if (!frame) return;
    fitSentences(steps[current - 1].querySelector(".vvb-sentences"));
    fitChart(frame, host.plotlyUrl, JSON.parse(deck.dataset.darkColours)).catch((error) => {
      frame.nextElementSibling.textContent = error.message;
    });
  }

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else deck.requestFullscreen();
  }

  function press(event) {
    const field = event.composedPath()[0].closest?.("input, textarea, select");
    // A list keeps the focus after a choice. Once it has closed, the arrows are the deck's again.
    const typing = field && !(field.ariaExpanded === "false" && event.key in STEP_KEYS);
    if (typing || viewer.open || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in STEP_KEYS) show(current + STEP_KEYS[event.key]);
    else if (event.key === "Home") show(1);
    else if (event.key === "End") show(steps.length);
    else if (event.code === "KeyF") toggleFullScreen();
    else return;
    event.preventDefault();
  }

  function openEvidence(tile) {
    const templates = [...steps[current - 1].querySelectorAll("template")];
    const evidence = templates.find((each) => each.dataset.sample === tile.dataset.sample);
    viewer.lastElementChild.replaceChildren(evidence.content.cloneNode(true));
    viewer.showModal();
  }

  deck.onclick = ({ target }) => {
    if (target.dataset.move) show(current + Number(target.dataset.move));
    else if (target.matches(".vvb-full-screen")) toggleFullScreen();
    else if (target.closest(".vvb-tile")) openEvidence(target.closest(".vvb-tile"));
    else if (target === viewer) viewer.close();
  };
  // Errors do not bubble, so they are caught on the way down. The label lies under the image.
  deck.addEventListener("error", (event) => (event.target.hidden = true), true);
  for (const image of deck.querySelectorAll("img")) {
    image.hidden = image.loading !== "lazy" && image.complete && !image.naturalWidth;
  }
  // Arrows belong to the steps here, so Tab has to reach every image.
  for (const button of deck.querySelectorAll(".vvb-open")) button.tabIndex = 0;
  document.addEventListener("keydown", press, true);
  const resizing = new ResizeObserver(fitStep);
  resizing.observe(deck);
  show(host.step);
  return () => {
    document.removeEventListener("keydown", press, true);
    resizing.disconnect();
  };
}

// Findings are computed, so their length is not known ahead; nobody can scroll a projector.
function fitSentences(column) {
  for (const size of column ? SENTENCE_SIZES : []) {
    column.style.fontSize = size;
    if (column.scrollHeight <= column.clientHeight) return;
  }
}

// A chart is drawn at its own height and then enlarged, so that its type grows with the screen.
async function fitChart(frame, plotlyUrl, darkColours) {
  const Plotly = await loadPlotly(plotlyUrl);
  if (!frame.clientWidth) return;
  const { data, layout } = themedSpec(frame.dataset.spec, onDarkPage(frame) ? darkColours : {});
  const alone = !frame.closest(".vvb-stage").querySelector(".vvb-sentences");
  const narrowest = NARROWEST_CHART_PX[alone ? "alone" : "besideSentences"];
  const room = Math.min(frame.clientHeight / layout.height, frame.clientWidth / narrowest);
  const scale = Math.max(room, SMALLEST_CHART_SCALE);
  const plot = frame.firstElementChild;
  const width = Math.floor(frame.clientWidth / scale);
  Object.assign(plot.style, {
    width: `${width}px`,
    transform: `scale(${scale})`,
    marginBottom: `${Math.floor(layout.height * (scale - 1)) - 1}px`,
  });
  await Plotly.react(plot, data, { ...layout, width }, PLOT_CONFIG);
  frame.dataset.drawn = "";
}
