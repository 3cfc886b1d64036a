// A document as pictures of its pages. Only those near the window are in the DOM.

import { button, fill, h, isInSight } from "./dom.js";
import { firstIndex } from "./source.js";
import { say, sayError } from "./words.js";

const GAP = 14;
const ACTUAL_SIZE = 96 / 72; // CSS pixels a point
const [SMALLEST, LARGEST, LARGEST_FIT] = [0.25, 4, 1.4].map((zoom) => zoom * ACTUAL_SIZE);
const DPI_STEPS = [110, 160, 220, 300];
const LOADS_AT_ONCE = 2;
const PICTURES_KEPT = 24;
const SETTLE_MS = 60;
const READING_LINE = 0.06; // the share of the window above a place that is gone to
const PROBED = 400; // characters; a few may have no place on the page
const PADDING = 1; // points around a box

export class PageScroller {
  #shown = new Map(); // page number → element
  #pictures = new Map(); // page number → {url, dpi, error}, least recently loaded first
  #loading = new Set();
  #boxes = [];
  #hits = []; // boxes of all that a search found
  #hit = []; // and of the one that it stands at
  #finding = 0;
  #frames = [];
  #zoom = null; // null fits the width
  #turns = 0;
  #scale = ACTUAL_SIZE;
  #marking = 0;
  #wanted = null; // boxes to scroll to, once this is visible
  #top = { index: 0, share: 0 };

  constructor(source, pages, onMove) {
    Object.assign(this, { source, pages, onMove });
    this.sheet = h("div.sheet");
    this.element = h("div.scroller.pages", { tabindex: 0, role: "region", "aria-label": source.name }, this.sheet);
    this.element.addEventListener("scroll", () => this.#update());
    this.resizes = new ResizeObserver(() => this.#layOut());
    this.resizes.observe(this.element);
  }

  close() {
    this.resizes.disconnect();
    this.#shown.clear();
    for (const { url } of this.#pictures.values()) URL.revokeObjectURL(url);
  }

  /** Without a factor, the pages fit the width again. */
  zoom(factor) {
    this.#zoom = factor ? Math.min(LARGEST, Math.max(SMALLEST, this.#scale * factor)) : null;
    this.#keepingHighlight(() => this.#layOut());
  }

  turn() {
    this.#turns = (this.#turns + 1) % 4;
    this.#keepingHighlight(() => this.#layOut());
  }

  goToPage(number) {
    this.#top = { index: Math.min(this.pages.length, Math.max(1, number)) - 1, share: 0 };
    this.#layOut();
  }

  async goTo(span) {
    const boxes = await this.source.boxes(span);
    this.#scrollTo(boxes, READING_LINE);
  }

  /** The block at the top of the window, or null if the chosen citation is in sight. */
  async place(blocks) {
    if (this.#showsHighlight()) return null;
    const line = this.element.scrollTop + READING_LINE * this.element.clientHeight;
    // A Word file's blocks know no page, so the place is found by halving.
    let [low, high] = [0, blocks.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      const { start } = blocks[middle];
      const [box] = await this.source.boxes({ start, end: Math.min(start + PROBED, this.source.text.end) });
      if (box && this.#onSheet(box)[1] <= line + 1) low = middle;
      else high = middle - 1;
    }
    return blocks[low];
  }

  async showHits(hits, current, reveal) {
    const turn = ++this.#finding;
    if (this.found?.hits !== hits) this.found = { hits, boxes: this.source.boxesOfAll(hits) };
    const [all, own] = await Promise.all([this.found.boxes, current ? this.source.boxes(current) : []]);
    if (turn !== this.#finding) return;
    this.#hits = all.map((box) => ({ ...box, kind: "hit" }));
    this.#hit = own.map((box) => ({ ...box, kind: "hit.current" }));
    this.#showBoxes(this.#boxes);
    if (reveal) this.#scrollTo(own);
  }

  async mark(marks, target) {
    const turn = ++this.#marking;
    const place = async (mark) => (await this.source.boxes(mark)).map((box) => ({ ...box, kind: mark.kind }));
    if (target) {
      const boxes = await place({ ...target, kind: "active" });
      if (turn !== this.#marking) return;
      this.#showBoxes(boxes);
      this.#scrollTo(boxes);
    }
    const boxes = (await Promise.all(marks.map(place))).flat();
    if (turn === this.#marking) this.#showBoxes(boxes);
  }

  #showBoxes(boxes) {
    this.#boxes = boxes;
    for (const [number, element] of this.#shown) this.#drawBoxes(number, element);
  }

  #showsHighlight() {
    return [...this.sheet.querySelectorAll(".box.active")].some((box) => isInSight(box, this.element));
  }

  #keepingHighlight(change) {
    const inSight = this.#showsHighlight();
    change();
    if (inSight) this.#scrollTo(this.#boxes.filter((box) => box.kind === "active"));
  }

  #size({ width, height }) {
    return this.#turns % 2 ? [height, width] : [width, height];
  }

  #layOut() {
    const { clientWidth, scrollLeft, scrollWidth } = this.element;
    if (!clientWidth) return;
    const widths = this.pages.map((page) => this.#size(page)[0]).sort((a, b) => a - b);
    const room = clientWidth - 2 * GAP;
    this.#scale = this.#zoom ?? Math.min(LARGEST_FIT, room / widths[widths.length >> 1]);
    let top = GAP;
    this.#frames = this.pages.map((page) => {
      const [width, height] = this.#size(page);
      const scale = this.#zoom ?? Math.min(this.#scale, room / width); // a wide table must not widen them all
      const frame = { top, width: width * scale, height: height * scale, scale };
      top += frame.height + GAP;
      return frame;
    });
    const across = Math.max(room, ...this.#frames.map((frame) => frame.width)) + 2 * GAP;
    for (const frame of this.#frames) frame.left = (across - frame.width) / 2;
    Object.assign(this.sheet.style, { width: `${Math.floor(across)}px`, height: `${top}px` });
    const frame = this.#frames[this.#top.index];
    const middle = (scrollLeft + clientWidth / 2) / scrollWidth;
    this.element.scrollTo(middle * across - clientWidth / 2, frame.top - GAP + this.#top.share * frame.height);
    for (const [number, element] of this.#shown) this.#position(number, element);
    if (this.#wanted) this.#scrollTo(...this.#wanted);
    this.#update();
  }

  /** A box as [left, top, right, bottom] in the sheet's pixels. */
  #onSheet({ page, bbox }) {
    let { width, height } = this.pages[page - 1];
    let [x0, y0, x1, y1] = bbox;
    for (let turn = 0; turn < this.#turns; turn++) {
      [x0, y0, x1, y1, width, height] = [height - y1, x0, height - y0, x1, height, width];
    }
    const { left, top, scale } = this.#frames[page - 1];
    return [left + x0 * scale, top + y0 * scale, left + x1 * scale, top + y1 * scale];
  }

  /** `lead` is the share of the window left above the boxes; by default they stand a little above its middle. */
  #scrollTo(boxes, lead) {
    const { clientWidth, clientHeight } = this.element;
    this.#wanted = clientWidth && this.#frames.length ? null : [boxes, lead];
    if (this.#wanted || !boxes.length) return;
    const rects = boxes.map((box) => this.#onSheet(box));
    const [left, top] = [0, 1].map((edge) => Math.min(...rects.map((rect) => rect[edge])));
    const [right, bottom] = [2, 3].map((edge) => Math.max(...rects.map((rect) => rect[edge])));
    const above = lead ? lead * clientHeight : Math.max(2 * GAP, 0.42 * (clientHeight - (bottom - top)));
    const fits = right - left + 2 * GAP <= clientWidth;
    this.element.scrollTo(fits ? (left + right - clientWidth) / 2 : rects[0][0] - GAP, top - above);
    this.#update();
  }

  #indexAt(y) {
    return Math.max(0, firstIndex(this.#frames.length, (index) => this.#frames[index].top - GAP > y + 1) - 1);
  }

  #update() {
    const { scrollTop, clientHeight } = this.element;
    if (!clientHeight || !this.#frames.length) return;
    const index = this.#indexAt(scrollTop);
    this.#top = { index, share: (scrollTop - this.#frames[index].top + GAP) / this.#frames[index].height };
    const [first, last] = [scrollTop - clientHeight, scrollTop + 2 * clientHeight].map((y) => this.#indexAt(y) + 1);
    for (const [number, element] of this.#shown) {
      if ((number < first || number > last) && this.#shown.delete(number)) element.remove();
    }
    for (let number = first; number <= last; number++) if (!this.#shown.has(number)) this.#add(number);
    const reading = scrollTop + Math.min(0.45 * clientHeight, this.#frames[index].height / 2);
    this.current = this.#indexAt(reading) + 1;
    const { top, scale } = this.#frames[this.current - 1];
    this.onMove({ page: this.current, y: (reading - top) / scale, zoom: this.#scale / ACTUAL_SIZE });
    // Pages that only fly past are never requested.
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.#load(), SETTLE_MS);
  }

  #add(number) {
    const label = say("pageNumber", { page: number });
    const element = h(
      "div.page",
      { "data-page": number },
      h("span.placeholder", label),
      h("div.paper", h("img", { alt: label, hidden: true }), h("div.boxes")),
      this.pages[number - 1].source === "failed" && h("p.unread", say("pageUnread")),
    );
    this.#shown.set(number, this.sheet.appendChild(element));
    this.#position(number, element);
    this.#drawBoxes(number, element);
    this.#drawPicture(number);
  }

  #position(number, element) {
    const { left, top, width, height, scale } = this.#frames[number - 1];
    const page = this.pages[number - 1];
    Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    Object.assign(element.querySelector(".paper").style, {
      width: `${page.width * scale}px`,
      height: `${page.height * scale}px`,
      rotate: `${90 * this.#turns}deg`,
    });
  }

  /** Boxes are placed in shares of the page, so they need no care when it is zoomed or turned. */
  #drawBoxes(number, element) {
    const page = this.pages[number - 1];
    const draw = ({ kind, bbox: [x0, y0, x1, y1] }) => {
      const [left, width] = [x0 - PADDING, x1 - x0 + 2 * PADDING].map((x) => `${(100 * x) / page.width}%`);
      const [top, height] = [y0 - PADDING, y1 - y0 + 2 * PADDING].map((y) => `${(100 * y) / page.height}%`);
      return h(`div.box.${kind}`, { style: { left, top, width, height } });
    };
    const boxes = [...this.#boxes, ...this.#hits, ...this.#hit];
    fill(element.querySelector(".boxes"), boxes.filter((box) => box.page === number).map(draw));
  }

  #drawPicture(number) {
    const [element, picture] = [this.#shown.get(number), this.#pictures.get(number)];
    if (!element || !picture) return;
    if (picture.url) Object.assign(element.querySelector("img"), { src: picture.url, hidden: false });
    const retry = () => this.#pictures.delete(number) && this.#load();
    fill(element.firstChild, picture.error && [h("p", sayError(picture.error)), button("", say("retry"), retry)]);
  }

  #dpi(number) {
    const needed = this.#frames[number - 1].scale * 72 * Math.max(1.5, devicePixelRatio);
    return DPI_STEPS.find((dpi) => dpi >= needed) ?? DPI_STEPS.at(-1);
  }

  #load() {
    const isDue = (number) => !this.#loading.has(number) && (this.#pictures.get(number)?.dpi ?? 0) < this.#dpi(number);
    const distance = (number) => Math.abs(number - this.current - 0.1);
    const due = [...this.#shown.keys()].filter(isDue).sort((a, b) => distance(a) - distance(b));
    for (const number of due.slice(0, LOADS_AT_ONCE - this.#loading.size)) this.#fetch(number, this.#dpi(number));
  }

  async #fetch(number, dpi) {
    this.#loading.add(number);
    const outcome = await this.source.picture(number, dpi).catch((error) => error);
    this.#loading.delete(number);
    if (!this.#shown.size) return;
    this.#forget(number);
    this.#pictures.set(
      number,
      outcome instanceof Blob ? { dpi, url: URL.createObjectURL(outcome) } : { dpi, error: outcome },
    );
    this.#drawPicture(number);
    const spare = [...this.#pictures.keys()].filter((each) => !this.#shown.has(each));
    for (const each of spare.slice(0, -PICTURES_KEPT)) this.#forget(each);
    this.#load();
  }

  #forget(number) {
    URL.revokeObjectURL(this.#pictures.get(number)?.url);
    this.#pictures.delete(number);
  }
}
