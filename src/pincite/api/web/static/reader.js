// One viewer, or two for places that are compared; and the layouts that put them beside results.

import { Cover } from "./back.js";
import { button, fill, h, iconButton } from "./dom.js";
import { listDocuments, nameOf } from "./names.js";
import { Outline } from "./outline.js";
import { Source } from "./source.js";
import { Viewer } from "./viewer.js";
import { say } from "./words.js";

const SOURCES_KEPT = 8;

class Reader {
  #sources = new Map();

  constructor(signal, listeners = {}) {
    this.signal = signal;
    const open = (place) => this.#open(place);
    this.first = new Viewer({ open, ...listeners });
    this.second = new Viewer({ open, onClose: () => this.#split(false) });
    this.element = h("div.reader", h("div.panes", this.first.element, this.second.element));
    this.#split(false);
    signal.addEventListener("abort", () => [this.first, this.second].forEach((viewer) => viewer.close()));
  }

  show(places) {
    const [first, second] = places;
    this.#split(Boolean(second));
    this.element.firstChild.classList.toggle("twins", first.documentId === second?.documentId);
    return Promise.all([this.first.show(first), second && this.second.show(second)]);
  }

  /** Takes the marks away, and stays at the same place. */
  clear() {
    const { documentId, parseId } = this.first.place ?? {};
    if (documentId) this.show([{ documentId, parseId }]);
  }

  #split(inTwo) {
    this.second.element.hidden = !inTwo;
  }

  #open({ documentId, parseId }) {
    const key = `${documentId} ${parseId}`;
    if (!this.#sources.has(key)) {
      if (this.#sources.size >= SOURCES_KEPT) this.#sources.delete(this.#sources.keys().next().value);
      const opening = Source.open(documentId, parseId, this.signal);
      this.#sources.set(key, opening);
      opening.catch(() => this.#sources.delete(key));
    }
    return this.#sources.get(key);
  }
}

/** Outline, document and a panel of results, side by side. A narrow window shows them as tabs. */
export class Workspace {
  static async open(documentIds, panel, panelLabel, signal) {
    const statuses = new Map((await listDocuments(signal)).map((each) => [each.document_id, each.status]));
    const present = documentIds.filter((id) => statuses.has(id));
    const documents = present.map((id) => ({ id, name: nameOf(id), failed: statuses.get(id) === "failed" }));
    return new Workspace(documents, panel, panelLabel, signal);
  }

  constructor(documents, panel, panelLabel, signal) {
    this.title = documents.length === 1 ? documents[0].name : say("documentCount", { count: documents.length });
    this.firstId = (documents.find((each) => !each.failed) ?? documents[0])?.id;
    this.cover = new Cover(() => this.#drawTab("panel"), signal);
    const outline = new Outline((section) => {
      this.#showTab("document");
      this.reader.first.scroller?.goTo(section);
    });
    const picker = h(
      "select",
      { "aria-label": say("document") },
      documents.map(({ id, name }) => new Option(name, id)),
    );
    picker.onchange = () => this.reader.show([{ documentId: picker.value }]);
    const onSource = (source) => {
      picker.value = source.id;
      outline.show(source);
    };
    this.reader = new Reader(signal, { onSource, onMove: (position) => position.page && outline.follow(position) });
    const labels = { outline: say("outline"), document: say("document"), panel: panelLabel };
    this.tabs = Object.entries(labels).map(([tab, label]) =>
      button("", label, () => this.#showTab(tab), { value: tab }),
    );
    this.element = h(
      "div.workspace",
      h("div.tabs", this.tabs),
      h("nav.outline", h("div.toolbar", documents.length > 1 ? picker : h("h2", say("outline"))), outline.element),
      this.reader.element,
      panel,
    );
    this.#drawTab("panel");
  }

  /** `reveal` is for a click: in a narrow window it brings the document to the front. */
  show(places, reveal = false) {
    if (reveal) this.#showTab("document");
    return this.reader.show(places);
  }

  showFirst() {
    if (this.firstId) this.show([{ documentId: this.firstId }]);
  }

  #showTab(name) {
    if (name === "panel" && this.cover.lower()) return;
    if (name !== "panel") this.cover.raise();
    this.#drawTab(name);
  }

  #drawTab(name) {
    const focused = document.activeElement;
    this.element.dataset.tab = name;
    for (const tab of this.tabs) tab.ariaPressed = tab.value === name;
    if (!focused.offsetParent && this.element.contains(focused)) this.tabs.find((tab) => tab.value === name).focus();
  }
}

const closesDrawer = (event) => event.key === "Escape" && !document.querySelector("dialog");

/** The source of one entry of a table, opened beside it. Escape closes it. */
export class Drawer {
  constructor(signal, onClose) {
    this.onClose = onClose;
    this.reader = new Reader(signal);
    this.cover = new Cover(() => this.close(), signal);
    this.heading = h("h2.name");
    this.summary = h("div.summary");
    this.closer = iconButton("close", say("close"), () => this.close());
    const parts = [h("div.toolbar", this.heading, this.closer), this.summary, this.reader.element];
    this.element = h("aside.drawer", { hidden: true, "aria-label": say("source") }, parts);
    addEventListener("keydown", (event) => closesDrawer(event) && this.close(), { signal });
  }

  open(title, summary, opener) {
    this.opener = opener;
    this.cover.raise();
    this.element.hidden = false;
    fill(this.heading, title).title = title;
    fill(this.summary, summary).hidden = !summary;
    if (opener && getComputedStyle(opener).visibility === "hidden") this.closer.focus();
  }

  close() {
    if (this.element.hidden || this.cover.lower()) return;
    this.element.hidden = true;
    this.onClose();
    this.opener?.focus();
  }
}
