// One pane: a document's name, controls and warnings above its pages or its text.

import { button, fill, h, iconButton } from "./dom.js";
import { Finder } from "./finder.js";
import { PageScroller } from "./pages.js";
import { warningsList } from "./parts.js";
import { TextScroller } from "./prose.js";
import { say, sayError } from "./words.js";

const ZOOM_STEP = 1.25;
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: null };

export class Viewer {
  #showing = 0;
  #asText = false;
  #pages = [];

  /** `open(place)` gives its Source; `onSource` and `onMove` let an outline follow. */
  constructor({ open, onSource, onMove, onClose }) {
    Object.assign(this, { open, onSource, onMove, onClose });
    this.element = h("section.viewer", { onkeydown: (event) => this.#onKey(event) });
    this.finder = new Finder(() => this.scroller);
  }

  close() {
    this.#showing++;
    this.scroller?.close();
    this.source = this.scroller = null;
  }

  async show(place) {
    this.place = place;
    const { documentId, parseId } = place;
    if (this.source?.id !== documentId || (parseId && parseId !== this.source.parseId)) {
      this.close();
      const turn = this.#showing;
      fill(this.element, h("p.empty", say("loading")));
      try {
        const source = await this.open(place);
        const { pages, error } = await source.printed();
        if (turn !== this.#showing) return;
        [this.source, this.#pages, this.unprinted] = [source, pages, error];
      } catch (error) {
        if (turn === this.#showing) fill(this.element, h("p.empty.error", sayError(error)));
        return;
      }
      this.#build();
      this.finder.searchIn(this.source.text);
      this.onSource?.(this.source);
    }
    const { source, scroller } = this;
    // The print of a Word file may leave out a cited part, which its text still has.
    const unprinted = scroller instanceof PageScroller && place.target && !(await source.boxes(place.target)).length;
    if (place !== this.place || scroller !== this.scroller) return;
    if (unprinted) return this.#switchTo(true, null);
    await scroller.mark(place.marks ?? [], place.target);
    if (place.near && place === this.place) await this.scroller?.goTo(place.near);
  }

  /** Words can be selected only in the text. */
  showText() {
    if (this.scroller instanceof PageScroller) return this.#switchTo(true, null);
  }

  #build() {
    const { source } = this;
    const paged = this.#pages.length > 0 && !this.#asText;
    const number = h("input", { type: "text", inputmode: "numeric", value: 1, "aria-label": say("page") });
    number.onchange = () => this.scroller.goToPage(parseInt(number.value.normalize("NFKC"), 10) || 1);
    const zoom = h("span.zoom");
    const onMove = (position) => {
      if (document.activeElement !== number) number.value = position.page;
      zoom.textContent = `${Math.round(100 * position.zoom)}%`;
      this.onMove?.(position);
    };
    this.scroller?.close();
    this.scroller = paged ? new PageScroller(source, this.#pages, onMove) : new TextScroller(source, onMove);
    const mode = (word, asText) =>
      button("", say(word), () => this.#keepingPlace(asText), { "aria-pressed": asText === this.#asText });
    const unprinted = this.unprinted ? [{ message: `${say("shownAsText")} ${sayError(this.unprinted)}` }] : [];
    fill(
      this.element,
      h(
        "div.toolbar",
        h("h2.name", { title: source.name }, source.name),
        paged && h("span.folio", number, `/ ${this.#pages.length}`),
        h(
          "span.tools",
          iconButton("search", say("find"), () => this.finder.open()),
          iconButton("minus", say("zoomOut"), () => this.scroller.zoom(1 / ZOOM_STEP)),
          zoom,
          iconButton("plus", say("zoomIn"), () => this.scroller.zoom(ZOOM_STEP)),
          paged && iconButton("fit", say("fit"), () => this.scroller.zoom(null)),
          paged && iconButton("turn", say("turn"), () => this.scroller.turn()),
        ),
        this.#pages.length > 0 && h("span.segments", mode("asPages", false), mode("asText", true)),
        this.onClose && iconButton("close", say("onePane"), this.onClose),
      ),
      this.finder.element,
      warningsList([...unprinted, ...source.warnings], paged && ((page) => this.scroller.goToPage(page))),
      this.scroller.element,
    );
  }

  async #keepingPlace(asText) {
    const { scroller, source } = this;
    const body = source.sections.filter((section) => !["furniture", "footnote"].includes(section.section_type));
    const place = await scroller.place(body.flatMap((section) => (section.rows.length ? section.rows : section)));
    if (scroller === this.scroller) await this.#switchTo(asText, place);
  }

  /** Goes to `block`, or without one to the chosen citation. */
  async #switchTo(asText, block) {
    this.#asText = asText;
    this.#build();
    this.element.querySelector('[aria-pressed="true"]').focus();
    this.finder.show(false);
    if (!block) return this.show(this.place);
    await Promise.all([this.scroller.mark(this.place.marks ?? []), this.scroller.goTo(block)]);
  }

  #onKey(event) {
    // The browser's own search cannot read pictures.
    if (event.key === "f" && (event.ctrlKey || event.metaKey) && this.scroller instanceof PageScroller) {
      event.preventDefault();
      return this.finder.open();
    }
    if (event.target !== this.scroller?.element || event.ctrlKey || event.metaKey) return;
    if (event.key in ZOOM_KEYS) this.scroller.zoom(ZOOM_KEYS[event.key]);
  }
}
