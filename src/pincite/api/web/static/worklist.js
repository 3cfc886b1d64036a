// @ts-check
// What a brief and a review share: entries in groups, each opened at its source and signed off there.

import { button, fill, h, setTabStop, unlessSelecting } from "./dom.js";
import { jobLink, remember } from "./links.js";
import { Drawer } from "./reader.js";
import { isSettled, SignOffBar, signedCount } from "./sign-off.js";
import { say } from "./words.js";

/** @import {Signable} from "./work-types.js" */

/**
 * @typedef {object} Line
 * @property {string} address
 * @property {Signable} entry
 * @property {() => string} group One of the list's groups, which a sign-off may change.
 * @property {() => unknown[]} cells
 * @property {string} title
 * @property {(reader: any) => {element: Element, show: () => void}} card
 * @property {{documentId?: string, choices?: string[]}} [signing]
 */

/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

export class Worklist {
  /** @type {Line[]} */
  #lines = [];
  /** @type {Map<Line, HTMLButtonElement>} */
  #controls = new Map();

  /**
   * @param {string} jobId
   * @param {Record<string, string>} groups The name of each, in order.
   * @param {URLSearchParams} state
   * @param {AbortSignal} signal
   */
  constructor(jobId, groups, state, signal) {
    this.jobId = jobId;
    this.groups = groups;
    this.group = state.get("show");
    this.opened = state.get("entry");
    /** More of the address, from the view. */
    this.state = {};
    this.onSigned = () => {};
    this.drawer = new Drawer(signal, () => this.#setOpened(null));
    this.onlyOpen = h("input", { type: "checkbox", checked: state.has("open"), onchange: () => this.#draw() });
    this.tabs = h("div.groups", { role: "group", "aria-label": say("show") });
    this.count = h("span.muted");
    this.body = h("div.scroller.worklist", { onkeydown: (/** @type {KeyboardEvent} */ event) => this.#onKey(event) });
    this.bar = h("div.toolbar", this.tabs, this.count, h("label.choice", this.onlyOpen, say("onlyOpen")));
  }

  /** @param {unknown[]} above */
  layOut(above) {
    this.bar.hidden = true;
    return h("div.batch", h("section.table", above, this.bar, this.body), this.drawer.element);
  }

  /**
   * @param {Line[]} lines
   * @param {unknown} lead What stands above them.
   */
  show(lines, lead) {
    this.#lines = lines;
    this.lead = lead;
    this.bar.hidden = !lines.length;
    this.#draw();
    const linked = lines.find((line) => line.address === this.opened);
    if (linked && this.drawer.element.hidden) this.#open(linked);
  }

  #draw() {
    const grouped = Object.keys(this.groups)
      .map((group) => ({ group, lines: this.#lines.filter((line) => line.group() === group) }))
      .filter(({ group, lines }) => lines.length || group === this.group);
    const tab = (/** @type {string | null} */ group, /** @type {number} */ count) => {
      const choose = () => {
        this.group = group;
        this.#draw();
        this.body.scrollTo(0, 0);
        this.tabs.querySelector('[aria-pressed="true"]').focus();
      };
      const label = [group ? this.groups[group] : say("everything"), " ", h("span.muted", `${count}`)];
      return button("", label, choose, { "aria-pressed": group === this.group });
    };
    fill(
      this.tabs,
      tab(null, this.#lines.length),
      grouped.map(({ group, lines }) => tab(group, lines.length)),
    );
    this.count.textContent = signedCount(this.#lines.map((line) => line.entry));
    // The open line stays when it is signed off, so that the arrow keys go on from it.
    const isShown = (/** @type {Line} */ line) =>
      !this.onlyOpen.checked || !isSettled(line.entry) || line.address === this.opened;
    this.#controls.clear();
    const sections = grouped
      .filter(({ group, lines }) => (this.group ?? group) === group && lines.some(isShown))
      .map(({ group, lines }) =>
        h(
          "section",
          h("h3", this.groups[group]),
          lines.filter(isShown).map((line) => this.#control(line)),
        ),
      );
    fill(
      this.body,
      this.lead,
      sections,
      this.#lines.length > 0 && !sections.length && h("p.empty", say("nothingLeft")),
    );
    this.#setOpened(this.opened);
  }

  /** @param {Line} line */
  #control(line) {
    const control = button(
      ".line",
      line.cells(),
      unlessSelecting(() => this.#open(line)),
      { value: line.address },
    );
    this.#controls.set(line, control);
    return control;
  }

  /** @param {Line} line */
  #open(line) {
    const { address, entry, signing } = line;
    const { reader } = this.drawer;
    const onChange = () => {
      this.#draw();
      this.onSigned();
      this.drawer.opener = this.#controls.get(line);
      this.drawer.opener?.focus();
    };
    const card = line.card(reader);
    const bar = new SignOffBar({ jobId: this.jobId, address, entry, reader, onChange, ...signing });
    this.#setOpened(address);
    this.drawer.open(line.title, [card.element, bar.element], this.#controls.get(line));
    card.show();
    this.#controls.get(line)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string | null} address */
  #setOpened(address) {
    this.opened = address;
    const controls = [...this.#controls.values()];
    for (const control of controls) control.ariaPressed = `${control.value === address}`;
    setTabStop(controls, controls.find((control) => control.value === address) ?? controls[0]);
    remember(
      jobLink(this.jobId, { ...this.state, show: this.group, open: this.onlyOpen.checked ? 1 : null, entry: address }),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const controls = [...this.#controls.values()];
    const at = controls.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const next = at >= 0 && controls[at + STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    setTabStop(controls, next);
    next.focus();
  }
}
