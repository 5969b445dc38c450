// Everything on the page is made here, and a string only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

/** Attributes whose names start with "on" are listeners. A child that is null is left out. */
export function element(name, attributes = {}, ...children) {
  return fill(document.createElement(name), attributes, children);
}

export function shape(name, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (value != null) {
      node.setAttribute(name, value);
    }
  }
  node.append(...children.flat().filter((child) => child != null));
  return node;
}

/** Leaves alone what has not changed, so that a selection stays and a screen reader is quiet. */
export function show(parent, ...children) {
  const wanted = element("div", {}, ...children).childNodes;
  wanted.forEach((child, place) => {
    const present = parent.childNodes[place];
    if (!present) {
      parent.append(child.cloneNode(true));
    } else if (!present.isEqualNode(child)) {
      present.replaceWith(child.cloneNode(true));
    }
  });
  while (parent.childNodes.length > wanted.length) {
    parent.lastChild.remove();
  }
}

export const state = (tone, word) => element("span", { class: `state ${tone}` }, word);

/** A button that is really disabled would drop the keyboard's focus. */
export function enable(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

export function onPress(button, action) {
  button.addEventListener("click", () => button.ariaDisabled === "true" || action());
  return button;
}
