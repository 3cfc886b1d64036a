// Builds elements. Strings always become text nodes, never markup.

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3.500v9M3.500 8h9",
  minus: "M3.500 8h9",
  fit: "M2 4v8M14 4v8M4.500 8h7M6 6.300L4.300 8 6 9.700M10 6.300L11.700 8 10 9.700",
  turn: "M13 8a5 5 0 1 1-1.700-3.760M11.700 1.700v2.900H8.800",
  download: "M8 2.500v8M4.800 7.500L8 10.700l3.200-3.200M3 13.500h10",
  upload: "M8 11V3M4.800 6L8 2.800 11.200 6M3 13.500h10",
  link: "M6.500 9.500l3-3M7.200 4.500l1-1a3 3 0 0 1 4.300 4.300l-1 1M8.800 11.500l-1 1a3 3 0 0 1-4.300-4.300l1-1",
  trash: "M3 4.500h10M6.300 4.500V3h3.400v1.500M4.300 4.500l.6 8.500h6.200l.6-8.500",
  search: "M7 2.500a4.500 4.500 0 1 0 0 9 4.500 4.500 0 0 0 0-9zM10.300 10.300l3.200 3.200",
  copy: "M5.500 5.500h8v8h-8zM3.500 10.500h-1v-8h8v1",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  sort: "M5 6.500l3-3 3 3M5 9.500l3 3 3-3",
  filter: "M2.500 3.500h11L9.300 8.500v4l-2.600-1v-3z",
  pencil: "M3 13l.7-3 7.100-7.100 2.300 2.300L6 12.300zM9.500 4.200l2.300 2.300",
  again: "M3 8a5 5 0 0 1 8.700-3.400L13 6M13 3v3h-3M13 8a5 5 0 0 1-8.700 3.400L3 10M3 13v-3h3",
  chevron: "M6 4l4 4-4 4",
};
const SVG = "http://www.w3.org/2000/svg";

/** `h("a.quiet", {href}, "text")`. Attributes are optional; `on…` adds a listener; empty children are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[name]);
  return picture;
}

/** While a promise that `onclick` returned is pending, the button is busy, and further clicks do nothing. */
export function button(classes, label, onclick, attributes = {}) {
  const control = h(`button${classes}`, { type: "button", ...attributes }, label);
  if (onclick) control.addEventListener("click", (event) => unlessBusy(control, () => onclick(event)));
  return control;
}

export function unlessBusy(control, action) {
  if (control.ariaBusy) return;
  const outcome = action();
  if (!(outcome instanceof Promise)) return;
  control.ariaBusy = "true";
  outcome.finally(() => (control.ariaBusy = null));
}

export const iconButton = (name, label, onclick) =>
  button(".icon", icon(name), onclick, { title: label, "aria-label": label });

/** The language decides which font draws quotation marks, and how lines break. */
export const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh" : "en");

/** Makes `items` one stop for the Tab key, with `item` as that stop. */
export function setTabStop(items, item) {
  for (const other of items) other.tabIndex = other === item ? 0 : -1;
}

export function isInSight(element, scroller) {
  const [{ top, bottom }, view] = [element, scroller].map((each) => each.getBoundingClientRect());
  return bottom > view.top && top < view.bottom;
}

/** A click that ends a selection of its own text is not meant to open anything. A selection elsewhere may linger. */
export const unlessSelecting = (action) => (event) => {
  const selection = getSelection();
  if (selection.isCollapsed || event.detail === 0 || !event.currentTarget.contains(selection.focusNode)) action(event);
};
