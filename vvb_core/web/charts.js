// Draws one chart with plotly.js, follows the page's theme, and makes the downloads.

const FRAME = `
  <div class="vvb-scroll"><div class="vvb-plot" role="img"></div></div>
  <figcaption>
    <p></p>
    <button type="button" data-format="svg" title="Download as SVG">↓ SVG</button>
    <button type="button" data-format="png" title="Download as PNG">↓ PNG</button>
    <button type="button" data-format="csv" title="Download the data as CSV">↓ Data</button>
  </figcaption>`;

// A record of a CSV file. A line break between quotes belongs to its cell.
const CSV_RECORD = /(?:"[^"]*"|[^"\n])*\n/g;

function shownCsv({ data, hiddenGroups }) {
  if (!hiddenGroups.size) return data.csv;
  const isShown = (record, at) => !hiddenGroups.has(data.rowGroups[at - 1]);
  return data.csv.match(CSV_RECORD).filter(isShown).join("");
}

function groupOf(trace, point) {
  return trace.meta?.groups?.[point] ?? trace.legendgroup;
}

// In the light colours, and without whatever the legend has hidden.
function shownSpec(figure) {
  const { data, layout } = themedSpec(figure.data.spec, {});
  const onScreen = figure.querySelector(".vvb-plot").data ?? [];
  const isHidden = (trace, point) => figure.hiddenGroups.has(groupOf(trace, point));
  const isShown = (trace, at) => !isHidden(trace) && onScreen[at]?.visible !== "legendonly";
  const shown = data.filter(isShown);
  for (const trace of shown.filter((each) => each.meta?.groups)) {
    trace.x = trace.x.map((x, point) => (isHidden(trace, point) ? null : x));
  }
  return { data: shown, layout };
}

async function download(figure, format) {
  const { data } = figure;
  const link = Object.assign(document.createElement("a"), { download: `${data.name}.${format}` });
  if (format === "csv") {
    link.href = URL.createObjectURL(new Blob([shownCsv(figure)], { type: "text/csv" }));
  } else {
    const Plotly = await loadPlotly(data.plotlyUrl);
    const size = { width: data.exportWidth, height: data.height };
    const scale = format === "png" ? data.pngScale : 1;
    link.href = await Plotly.toImage(shownSpec(figure), { format, scale, ...size });
  }
  link.click();
}

// Plotly would draw the whole figure again, so the marks that it has drawn are switched off here.
function paintHidden(figure) {
  const plot = figure.querySelector(".vvb-plot");
  const isHidden = (trace, point) => figure.hiddenGroups.has(groupOf(trace, point));
  for (const node of plot.querySelectorAll(".scatterlayer .trace, .barlayer .trace")) {
    const points = node.__data__;
    const { trace } = points[0];
    node.classList.toggle("vvb-hidden", isHidden(trace));
    for (const mark of node.querySelectorAll(".point, .textpoint")) {
      mark.classList.toggle("vvb-hidden", isHidden(trace, points.indexOf(mark.__data__)));
    }
    // The pointer finds no point that lacks an x.
    points.forEach((point, at) => {
      point.shownX ??= point.x;
      point.x = isHidden(trace, at) ? NaN : point.shownX;
    });
  }
  for (const entry of plot.querySelectorAll(".infolayer .traces")) {
    entry.classList.toggle("vvb-dimmed", isHidden(entry.__data__[0].trace));
  }
  figure.dataset.hidden = [...figure.hiddenGroups].sort().join(",");
}

function followLegend(figure, plot) {
  const canHide = (event) =>
    figure.data.rowGroups.includes(event.data[event.curveNumber].legendgroup);
  plot.on("plotly_legenddoubleclick", (event) => !canHide(event));
  plot.on("plotly_legendclick", (event) => {
    if (!canHide(event)) return true;
    const group = event.data[event.curveNumber].legendgroup;
    if (!figure.hiddenGroups.delete(group)) figure.hiddenGroups.add(group);
    paintHidden(figure);
    figure.aheadOfServer = true;
    if (figure.data.reportsHidden) requestAnimationFrame(() => setTimeout(figure.reportHidden));
    return false;
  });
}

// The server's answer to an earlier click must not undo a later one.
function adoptHidden(figure, data) {
  const isSame =
    data.hidden.length === figure.hiddenGroups.size &&
    data.hidden.every((group) => figure.hiddenGroups.has(group));
  if (isSame || data.spec !== figure.data?.spec) figure.aheadOfServer = false;
  if (!figure.aheadOfServer) figure.hiddenGroups = new Set(data.hidden);
}

function linkOf(figure, event) {
  const query = event.points?.[0]?.customdata;
  return figure.data.links && typeof query === "string" ? query : "";
}

// st.switch_page would first write the grid's query over this page's, and so spoil Back. Streamlit
// follows a change of history without a reload.
function openLink(query, { ctrlKey, metaKey }) {
  const address = new URL(query.startsWith("?") ? query : `grid?${query}`, location);
  if (ctrlKey || metaKey) return void window.open(address);
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

// Plotly reports no clicks on a radar, and elsewhere can name the point that the pointer has just
// left, as it looks only every 50 ms. So a click makes it look afresh, and follows what it finds.
function followClicks(figure, plot) {
  let link = "";
  const hover = (query) => plot.classList.toggle("vvb-linked", Boolean((link = query)));
  plot.on("plotly_hover", (event) => hover(linkOf(figure, event)));
  plot.on("plotly_unhover", () => hover(""));
  plot.addEventListener("click", (event) => {
    if (event.detail > 1) return;
    window.Plotly.Fx.unhover(plot);
    hover("");
    event.target.dispatchEvent(new MouseEvent("mousemove", event));
    if (link) openLink(link, event);
  });
}

async function draw(figure) {
  const plot = figure.querySelector(".vvb-plot");
  const Plotly = await loadPlotly(figure.data.plotlyUrl);
  const { data } = figure;
  const dark = onDarkPage(figure);
  const wanted = `${dark} ${plot.clientWidth} ${data.spec}`;
  if (!plot.clientWidth) return;
  if (figure.drawn === wanted) return paintHidden(figure);
  const first = !figure.drawn;
  figure.drawn = wanted;
  const spec = themedSpec(data.spec, dark ? data.dark : {});
  const layout = { ...spec.layout, width: plot.clientWidth };
  await Plotly.react(plot, spec.data, layout, PLOT_CONFIG);
  if (first) {
    followClicks(figure, plot);
    followLegend(figure, plot);
  }
  paintHidden(figure);
  figure.dataset.drawn = data.name;
}

function redraw(figure) {
  draw(figure).catch((error) => {
    figure.querySelector("figcaption p").textContent = error.message;
  });
}

function create(parent) {
  const figure = Object.assign(document.createElement("figure"), { className: "vvb-chart" });
  figure.dataset.testid = "vvb-chart";
  figure.innerHTML = FRAME;
  figure.hiddenGroups = new Set();
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = () => download(figure, button.dataset.format);
  }
  parent.append(figure);
  return figure;
}

export default function ({ parentElement, data, setStateValue }) {
  const figure = parentElement.querySelector(".vvb-chart") ?? create(parentElement);
  adoptHidden(figure, data);
  figure.data = data;
  // The time makes each report a change, even if the address has moved on since the last one.
  figure.reportHidden = () =>
    setStateValue("legend", { hidden: [...figure.hiddenGroups], at: Date.now() });
  const plot = figure.querySelector(".vvb-plot");
  plot.style.height = `${data.height}px`;
  plot.setAttribute("aria-label", data.title);
  figure.querySelector("figcaption p").textContent = data.caption;
  redraw(figure);

  figure.observer?.disconnect();
  figure.observer = new ResizeObserver(() => redraw(figure));
  figure.observer.observe(figure);
  return () => {
    figure.observer.disconnect();
    if (!figure.isConnected) window.Plotly?.purge(plot);
  };
}
