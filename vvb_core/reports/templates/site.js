// The static site keeps its step after the #, as there is no server to read a query.
const stepInAddress = () => Number(location.hash.slice(1));
const start = () =>
  startDeck(document.querySelector(".vvb-deck"), {
    plotlyUrl: "plotly.min.js",
    step: stepInAddress(),
    remember: (step) => history.replaceState(null, "", `#${step}`),
  });

let stop = start();
window.onhashchange = () => {
  stop();
  stop = start();
};
