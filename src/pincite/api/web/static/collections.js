// @ts-check
// The list of collections, and putting documents in one.

import { get, query, request } from "./api.js";
import { prompt } from "./dialogs.js";
import { fill, h, languageOf } from "./dom.js";
import { setTitle } from "./links.js";
import { say, sayMoment } from "./words.js";

/** @import {Collection, NamedDocument, ViewOptions} from "./work-types.js" */

const IDS_A_REQUEST = 1000;

/**
 * @param {string | null} name Without one, it is the search of all documents.
 * @param {object} state
 */
export const collectionLink = (name, state = {}) => `#/search${query({ collection: name, ...state })}`;

/** @param {string} name */
export const collectionPath = (name) => `collections/${encodeURIComponent(name)}`;

/**
 * @param {HTMLElement} main
 * @param {ViewOptions} options
 */
export async function collectionsView(main, { signal }) {
  setTitle(say("collections"));
  /** @type {{collections: Collection[]}} */
  const { collections } = await get("collections", signal);
  const items = collections.map(({ name, document_count: count, created_at: made }) =>
    h(
      "li",
      h(
        "div",
        h("a", { href: collectionLink(name), lang: languageOf(name) }, name),
        h("p.muted", say("documentCount", { count })),
      ),
      h("time.muted", sayMoment(made)),
    ),
  );
  const toolbar = h(
    "div.toolbar",
    h("span.muted.count", say("collectionsHelp")),
    h("a.button", { href: collectionLink(null) }, say("searchAll")),
  );
  const body = items.length ? h("ul.work", items) : h("p.empty", say("noCollections"));
  fill(main, h("div.listing", h("nav.views", h("h2", say("collections"))), h("div.card", toolbar, body)));
}

/** @param {NamedDocument[]} documents */
export async function startCollecting(documents) {
  /** @type {{collections: Collection[]}} */
  const { collections } = await get("collections");
  const field = h("input", { required: true, maxlength: 100, autocomplete: "off", list: "collections" });
  const known = h(
    "datalist",
    { id: "collections" },
    collections.map(({ name }) => new Option(name)),
  );
  const act = async () => {
    const name = field.value.trim();
    for (let first = 0; first < documents.length; first += IDS_A_REQUEST) {
      const ids = documents.slice(first, first + IDS_A_REQUEST).map((each) => each.document_id);
      const options = { method: "POST", json: { name, document_ids: ids } };
      await request("collections", options);
    }
    location.hash = collectionLink(name);
  };
  const body = [h("label.field", say("name"), field, h("span.muted", say("collectHelp"))), known];
  await prompt({ title: say("type_collect"), body, yes: say("save"), no: null, act });
}
