// @ts-check
// Finds words in one document, and has its pages or its text light them up.

import { h, iconButton } from "./dom.js";
import { say } from "./words.js";

/**
 * @typedef {import("./results.js").Span} Span
 * @typedef {{string: string, offsetOf(unit: number): number}} Text
 * @typedef {{element: HTMLElement, showHits(hits: Span[], current: Span | undefined, reveal: boolean): void}} Scroller
 */

const MOST_HITS = 1000;
const TYPING_MS = 200;
const FULL_WIDTH = 0xfee0; // from Ａ to A

export class Finder {
  /** @type {Text | null} */
  #text = null;
  /** @type {Span[]} */
  #hits = [];
  #at = 0;
  #sought = "";
  #typing = 0;

  /** @param {() => Scroller | null} scroller */
  constructor(scroller) {
    this.scroller = scroller;
    const oninput = () => {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#search(true), TYPING_MS);
    };
    this.field = h("input", { type: "text", placeholder: say("find"), "aria-label": say("find"), oninput });
    this.count = h("span.muted", { role: "status" });
    this.element = h(
      "div.toolbar.finder",
      { hidden: true, onkeydown: this.#onKey.bind(this) },
      this.field,
      this.count,
      iconButton("up", say("findPrevious"), () => this.#step(-1)),
      iconButton("down", say("findNext"), () => this.#step(1)),
      iconButton("close", say("close"), () => this.#close()),
    );
  }

  open() {
    this.element.hidden = false;
    this.field.focus();
    this.field.select();
  }

  /** @param {Text} text */
  searchIn(text) {
    this.#text = text;
    this.#search(false);
  }

  /** @param {boolean} reveal Whether to scroll to the current hit. */
  show(reveal) {
    const found = this.#hits.length;
    const count = found === MOST_HITS ? `${found}+` : found;
    const outcome = found ? say("findPlace", { place: this.#at + 1, count }) : say("findNone");
    this.count.textContent = this.#sought.trim() ? outcome : "";
    this.scroller()?.showHits(this.#hits, this.#hits[this.#at], reveal);
  }

  /** @param {boolean} reveal */
  #search(reveal) {
    clearTimeout(this.#typing);
    this.#sought = this.field.value;
    this.#hits = this.#text ? hitsOf(this.#sought, this.#text) : [];
    this.#at = 0;
    this.show(reveal);
  }

  /** @param {number} by */
  #step(by) {
    if (this.#sought !== this.field.value) return this.#search(true);
    this.#at = (this.#at + by + this.#hits.length) % (this.#hits.length || 1);
    this.show(true);
  }

  #close() {
    this.field.value = "";
    this.#search(false);
    this.element.hidden = true;
    this.scroller()?.element.focus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target === this.field) this.#step(event.shiftKey ? -1 : 1);
    if (event.key !== "Escape") return;
    event.stopPropagation(); // it would close a drawer too
    this.#close();
  }
}

/**
 * Case, spacing, full-width forms and the shape of quotation marks do not matter.
 * @param {string} sought
 * @param {Text} text
 */
function hitsOf(sought, text) {
  const characters = [...folded(sought).replace(/\s/g, "")];
  if (!characters.length) return [];
  const pattern = characters.map((each) => `\\u{${each.codePointAt(0)?.toString(16)}}`).join("\\s*");
  /** @type {Span[]} */
  const hits = [];
  for (const { index, 0: words } of folded(text.string).matchAll(new RegExp(pattern, "giu"))) {
    if (hits.push({ start: text.offsetOf(index), end: text.offsetOf(index + words.length) }) === MOST_HITS) break;
  }
  return hits;
}

/** @param {string} text It keeps its length. */
const folded = (text) =>
  text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
