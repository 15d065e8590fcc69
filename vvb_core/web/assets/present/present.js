// Puts the deck on a page of the app. It follows the deck's own scripts.

export default function ({ parentElement, data }) {
  const frame = parentElement.querySelector(".vvb-present");
  if (frame.shown !== data.deck) frame.innerHTML = frame.shown = data.deck;
  frame.stop?.();
  frame.stop = startDeck(frame.firstElementChild, {
    plotlyUrl: data.plotlyUrl,
    step: Number(new URLSearchParams(location.search).get("step")),
    // Written here and not by the server, so that a step never waits for the network.
    remember(step) {
      const address = new URL(location);
      address.searchParams.set("step", step);
      history.replaceState(history.state, "", address);
    },
  });
  return () => frame.stop();
}
