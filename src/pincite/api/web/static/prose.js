// A document as text, with the same marks as its pages. The browser's own search and copying work here.

import { fill, h, isInSight, languageOf } from "./dom.js";
import { marked } from "./marks.js";
import { firstIndex } from "./source.js";

const PARTS_A_CHUNK = 80; // a chunk out of sight is not laid out
const HEADING_MARGIN = 16; // pixels left above a heading that is gone to
const ZOOMS = [0.6, 2.5];

export class TextScroller {
  #pieces = []; // {start, end, element} in the order of the text
  #marks = [];
  #hits = [];
  #marked = [];
  #zoom = 1;
  #wanted = null;

  constructor(source, onMove) {
    Object.assign(this, { source, onMove });
    const blocks = source.sections.flatMap((section) => this.#blocks(section));
    this.#pieces.sort((a, b) => a.start - b.start);
    const lang = languageOf(source.text.string.slice(0, 500));
    this.article = h(
      "article.prose",
      { lang, "data-document": source.id, "data-parse": source.parseId },
      chunks(blocks).map((chunk) => h("div.chunk", chunk)),
    );
    this.element = h("div.scroller", { tabindex: 0, role: "region", "aria-label": source.name }, this.article);
    this.resizes = new ResizeObserver(() => this.#wanted && this.#reveal(...this.#wanted));
    this.resizes.observe(this.element);
    onMove({ zoom: 1 });
  }

  close() {
    this.resizes.disconnect();
  }

  zoom(factor) {
    this.#zoom = factor ? Math.min(ZOOMS[1], Math.max(ZOOMS[0], this.#zoom * factor)) : 1;
    this.article.style.setProperty("--zoom", this.#zoom);
    this.onMove({ zoom: this.#zoom });
  }

  goTo(span) {
    this.#reveal(this.#touching(span)[0]?.element, "start");
  }

  /** The block at the top of the window, or null if the chosen citation is in sight. */
  place(blocks) {
    if ([...this.article.querySelectorAll(".active")].some((mark) => isInSight(mark, this.element))) return null;
    const line = this.element.getBoundingClientRect().top + HEADING_MARGIN;
    const isBelow = (element) => element.getBoundingClientRect().bottom > line;
    // Measuring a piece lays out its chunk, which would move the text: so the chunk is found first.
    const chunk = [...this.article.children].find(isBelow);
    const first = this.#pieces.find(({ element }) => chunk?.contains(element) && isBelow(element));
    return blocks.find((block) => block.end > first?.start) ?? blocks.at(-1);
  }

  mark(marks, target) {
    this.#marks = marks;
    this.#draw();
    const first = target && this.#touching(target)[0]?.element;
    this.#reveal(first?.querySelector(".active") ?? first, "center");
  }

  showHits(hits, current, reveal) {
    this.#hits = hits.map((hit) => ({ ...hit, kind: hit === current ? "hit.current" : "hit" }));
    this.#draw();
    if (reveal && current) this.#reveal(this.article.querySelector(".hit.current"), "center");
  }

  #draw() {
    const marks = [...this.#marks, ...this.#hits];
    const touched = [...new Set(marks.flatMap((mark) => this.#touching(mark)))];
    for (const { start, end, element } of new Set([...this.#marked, ...touched])) {
      fill(element, marked(this.source.text, start, end, marks));
    }
    this.#marked = touched;
  }

  #reveal(element, block) {
    this.#wanted = this.element.clientHeight ? null : [element, block];
    if (this.#wanted || !element) return;
    const scroll = () => element.scrollIntoView({ block, inline: "nearest" });
    scroll();
    requestAnimationFrame(() => requestAnimationFrame(scroll)); // by now the chunks around it have their true height
  }

  #touching({ start, end }) {
    const pieces = this.#pieces;
    const first = firstIndex(pieces.length, (index) => pieces[index].end > start);
    return pieces.slice(
      first,
      firstIndex(pieces.length, (index) => pieces[index].start >= end),
    );
  }

  #piece(selector, { start, end }, attributes = {}) {
    const element = h(selector, { ...attributes, "data-start": start }, this.source.text.slice(start, end));
    this.#pieces.push({ start, end, element });
    return element;
  }

  #blocks(section) {
    if (section.rows.length) return chunks(section.rows).map((rows) => h("div.wide", this.#table(rows)));
    if (isHeading(section)) return this.#piece(`h${Math.min(6, Math.max(1, section.level) + 1)}`, section);
    return this.#piece(`p.${section.section_type}`, section);
  }

  #table(rows) {
    const coveredUntil = []; // by column: the first row that no cell from above reaches
    const line = (row, index) => {
      const cells = [];
      let column = 0;
      for (const cell of row.cells) {
        for (; column < cell.column; column++) if (!(coveredUntil[column] > index)) cells.push(h("td"));
        cells.push(this.#piece(row.header ? "th" : "td", cell, { colspan: cell.column_span, rowspan: cell.row_span }));
        for (; column < cell.column + cell.column_span; column++) coveredUntil[column] = index + cell.row_span;
      }
      return h("tr", cells);
    };
    return h("table", h("tbody", rows.map(line)));
  }
}

export const isHeading = (section) => ["title", "attachment"].includes(section.section_type);

function chunks(parts) {
  const count = Math.ceil(parts.length / PARTS_A_CHUNK);
  return Array.from({ length: count }, (_, index) => parts.slice(index * PARTS_A_CHUNK, (index + 1) * PARTS_A_CHUNK));
}
