// Draws each exported figure, and saves it as an image from the reader's own browser.
for (const figure of document.querySelectorAll("figure")) {
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  const plot = figure.querySelector("div");
  Plotly.newPlot(plot, data, layout, { displayModeBar: false, showTips: false });
  for (const button of figure.querySelectorAll("button")) {
    const { format } = button.dataset;
    const scale = format === "png" ? Number(figure.dataset.pngScale) : 1;
    const size = { width: plot.clientWidth, height: layout.height };
    button.onclick = () => Plotly.downloadImage(plot, { format, scale, filename: figure.id, ...size });
  }
}
