// Draws one chart with plotly.js, follows the page's theme, and makes the downloads.

const FRAME = `
  <div class="vvb-scroll"><div class="vvb-plot" role="img"></div></div>
  <figcaption>
    <p></p>
    <button type="button" data-format="svg" title="Download as SVG">↓ SVG</button>
    <button type="button" data-format="png" title="Download as PNG">↓ PNG</button>
    <button type="button" data-format="csv" title="Download the data as CSV">↓ Data</button>
  </figcaption>`;

async function download(data, format) {
  const link = Object.assign(document.createElement("a"), { download: `${data.name}.${format}` });
  if (format === "csv") {
    link.href = URL.createObjectURL(new Blob([data.csv], { type: "text/csv" }));
  } else {
    const Plotly = await loadPlotly(data.plotlyUrl);
    const size = { width: data.exportWidth, height: data.height };
    const scale = format === "png" ? data.pngScale : 1;
    link.href = await Plotly.toImage(themedSpec(data.spec, {}), { format, scale, ...size });
  }
  link.click();
}

function linkOf(figure, event) {
  const query = event.points?.[0]?.customdata;
  return figure.data.links && typeof query === "string" ? query : "";
}

// st.switch_page would first write the grid's query over this page's, and so spoil Back. Streamlit
// follows a change of history without a reload.
function openGrid(query, { ctrlKey, metaKey }) {
  const address = new URL(`grid?${query}`, location);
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
    if (link) openGrid(link, event);
  });
}

async function draw(figure) {
  const plot = figure.querySelector(".vvb-plot");
  const Plotly = await loadPlotly(figure.data.plotlyUrl);
  const { data } = figure;
  const dark = onDarkPage(figure);
  const wanted = `${dark} ${plot.clientWidth} ${data.spec}`;
  if (!plot.clientWidth || figure.drawn === wanted) return;
  const first = !figure.drawn;
  figure.drawn = wanted;
  const spec = themedSpec(data.spec, dark ? data.dark : {});
  const layout = { ...spec.layout, width: plot.clientWidth };
  await Plotly.react(plot, spec.data, layout, PLOT_CONFIG);
  if (first) followClicks(figure, plot);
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
  for (const button of figure.querySelectorAll("button")) {
    button.onclick = () => download(figure.data, button.dataset.format);
  }
  parent.append(figure);
  return figure;
}

export default function ({ parentElement, data }) {
  const figure = parentElement.querySelector(".vvb-chart") ?? create(parentElement);
  figure.data = data;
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
