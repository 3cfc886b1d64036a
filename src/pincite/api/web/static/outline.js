// A document's headings as a tree that the arrow keys walk.

import { fill, h, icon, languageOf, setTabStop } from "./dom.js";
import { isHeading } from "./prose.js";
import { say } from "./words.js";

const MOST_OPEN_AT_FIRST = 40;
const LONGEST_TITLE = 160;

export class Outline {
  #entries = [];
  #current = null;

  constructor(onChoose) {
    this.onChoose = onChoose;
    this.element = h("div.tree", { role: "tree", "aria-label": say("outline") });
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  show(source) {
    const nearest = new Map(); // section id → its own entry, or that of the heading it stands under
    this.#entries = [];
    for (const section of source.sections) {
      const parent = nearest.get(section.parent_id);
      const entry = isHeading(section) ? { section, parent, depth: parent ? parent.depth + 1 : 0 } : parent;
      nearest.set(section.section_id, entry);
      if (entry === parent) continue;
      this.#entries.push(entry);
      if (parent) parent.open = false;
    }
    const fewEnough = (depth) => this.#entries.filter((each) => each.depth <= depth + 1).length <= MOST_OPEN_AT_FIRST;
    const opens = [fewEnough(0), fewEnough(1)];
    for (const entry of this.#entries) {
      if ("open" in entry) entry.open = opens[entry.depth] ?? false;
      entry.element = this.#item(entry);
    }
    const items = this.#entries.map((entry) => entry.element);
    fill(this.element, items.length ? items : h("p.empty", say("noOutline")));
    setTabStop(items, items[0]);
    this.#refresh();
  }

  /** Marks the heading under which the reader stands. */
  follow({ page, y }) {
    const isAbove = ({ section }) => section.page && (section.page - page || (section.bbox?.[1] ?? 0) - y) <= 0;
    let entry = this.#entries.findLast(isAbove);
    while (entry?.element.hidden) entry = entry.parent;
    if (!entry || entry === this.#current) return;
    this.#setCurrent(entry);
    entry.element.scrollIntoView({ block: "nearest" });
  }

  #setCurrent(entry) {
    this.#current?.element.removeAttribute("aria-current");
    this.#current = entry;
    entry.element.setAttribute("aria-current", "true");
  }

  #item(entry) {
    const { text_content: text, page } = entry.section;
    const title = text.slice(0, LONGEST_TITLE);
    const toggle = (event) => {
      event.stopPropagation();
      this.#setOpen(entry, !entry.open);
    };
    const style = { paddingLeft: `${2 + 12 * Math.min(entry.depth, 5)}px` };
    return h(
      "div",
      { role: "treeitem", "aria-level": entry.depth + 1, title, style, onclick: () => this.#choose(entry) },
      "open" in entry ? h("span.twist", { onclick: toggle }, icon("chevron")) : h("span.twist"),
      h("span.label", { lang: languageOf(title) }, title),
      page && h("span.muted", String(page)),
    );
  }

  #choose(entry) {
    this.#setOpen(entry, true);
    this.#setCurrent(entry);
    this.onChoose(entry.section);
  }

  #setOpen(entry, open) {
    if ("open" in entry) entry.open = open;
    this.#refresh();
    this.#focus(entry);
  }

  #refresh() {
    for (const { element, parent, open } of this.#entries) {
      element.hidden = Boolean(parent) && (parent.element.hidden || !parent.open);
      element.ariaExpanded = open ?? null;
    }
  }

  #focus(entry) {
    if (!entry) return;
    setTabStop(this.element.children, entry.element);
    entry.element.focus();
  }

  #onKey(event) {
    const visible = this.#entries.filter((each) => !each.element.hidden);
    const at = visible.findIndex((each) => each.element === event.target);
    const entry = visible[at];
    const action = {
      ArrowDown: () => this.#focus(visible[at + 1]),
      ArrowUp: () => this.#focus(visible[at - 1]),
      Home: () => this.#focus(visible[0]),
      End: () => this.#focus(visible.at(-1)),
      ArrowRight: () => this.#setOpen(entry, true),
      ArrowLeft: () => (entry.open ? this.#setOpen(entry, false) : this.#focus(entry.parent)),
      Enter: () => this.#choose(entry),
    }[event.key];
    if (!entry || !action) return;
    event.preventDefault();
    action();
  }
}
