// What every place that draws a chart shares. It is put in front of the script that uses it.

const PLOT_CONFIG = { displayModeBar: false, showTips: false, typesetMath: false };

function loadPlotly(url) {
  window.vvbPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      delete window.vvbPlotly;
      reject(new Error("The chart library did not load. Reload the page."));
    };
    document.head.append(script);
  });
  return window.vvbPlotly;
}

function onDarkPage(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

function themedSpec(json, colours) {
  return JSON.parse(json, (key, value) =>
    typeof value === "string" && Object.hasOwn(colours, value) ? colours[value] : value,
  );
}
