// @ts-check
// A list that the server gives a page at a time.

import { get, query } from "./api.js";
import { button, fill, h } from "./dom.js";
import { say } from "./words.js";

const PAGE_SIZE = 25;

/** @template Entry */
export class PagedList {
  /** @type {(string | null)[]} Where each page up to this one starts. */
  #starts = [null];
  #filters = {};
  #loads = 0;

  /**
   * @param {string} path
   * @param {string} field Where a reply has its entries.
   * @param {(entry: Entry) => Element} itemOf
   * @param {AbortSignal} signal
   */
  constructor(path, field, itemOf, signal) {
    this.source = { path, field, itemOf, signal };
    this.empty = "";
    this.element = h("div");
  }

  /**
   * Goes to the first page of what the filters leave.
   * @param {object} filters
   * @param {string} empty What is said if that is nothing.
   */
  show(filters, empty) {
    [this.#filters, this.#starts, this.empty] = [filters, [null], empty];
    return this.refresh();
  }

  async refresh(starts = this.#starts) {
    const { path, field, itemOf, signal } = this.source;
    const turn = ++this.#loads;
    const page = await get(path + query({ ...this.#filters, limit: PAGE_SIZE, after: starts.at(-1) }), signal);
    if (turn !== this.#loads) return;
    const turned = starts !== this.#starts;
    this.#starts = starts;
    const pager = h(
      "div.pager",
      button("", say("newer"), () => this.refresh(starts.slice(0, -1)), { disabled: starts.length < 2 }),
      h("span.muted", say("pageNumber", { page: starts.length })),
      button("", say("older"), () => this.refresh([...starts, page.next]), { disabled: !page.next }),
    );
    const list = h("ul.work", { tabindex: -1 }, page[field].map(itemOf));
    fill(this.element, page[field].length ? list : h("p.empty", this.empty), (page.next || starts.length > 1) && pager);
    if (turned) list.focus();
  }
}
