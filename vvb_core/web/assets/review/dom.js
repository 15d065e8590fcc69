// Builds elements. Strings become text nodes, so no evidence or instruction is ever read as HTML.
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

export function button(label, onclick, { key, ...attributes } = {}) {
  return h("button", { type: "button", onclick, ...attributes }, key && h("kbd", {}, key), label);
}

/** A click handler that does nothing on the second half of a double click. */
export function once(action) {
  return (event) => event.detail > 1 || action();
}

function present(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}
