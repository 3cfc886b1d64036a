// @ts-check
// A quote's page, which a Word file gets only from its print, and a quote as it is copied.

import { documentPath, get, query } from "./api.js";
import { copy } from "./clipboard.js";
import { h, iconButton } from "./dom.js";
import { nameOf } from "./names.js";
import { say } from "./words.js";

/** @typedef {import("./results.js").Citation | import("./results.js").Passage} Quote */

const LONGEST_HEADING = 80;
/** @type {Map<string, Promise<number[]>>} */
const printedPages = new Map();
/** @type {Set<string>} Parses that the server cannot print. */
const unprintable = new Set();
/** @type {Promise<unknown>} One request at a time, since the first for a file waits for LibreOffice. */
let turn = Promise.resolve();

/** @type {WeakMap<Element, Quote>} */
const unnumbered = new WeakMap();
const inSight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const quote = isIntersecting && unnumbered.get(target);
    if (!quote) continue;
    inSight.unobserve(target);
    pagesOf(quote).then((pages) => target.replaceChildren(pageRange(pages)));
  }
});

/** @param {Quote} quote */
const ownPages = (quote) => ("pages" in quote ? quote.pages : quote.boxes.map((box) => box.page));

/** @param {number[]} pages */
const pageRange = (pages) =>
  pages.length ? say("pageShort", { page: [...new Set([pages[0], pages.at(-1)])].join("–") }) : "";

/** @param {Quote} quote */
export function pageLabel(quote) {
  const label = h("span.leaf", pageRange(ownPages(quote)));
  if (!label.textContent) {
    unnumbered.set(label, quote);
    inSight.observe(label);
  }
  return label;
}

/** @param {Quote} quote */
async function pagesOf(quote) {
  if (ownPages(quote).length) return ownPages(quote);
  const parseId = "parse_id" in quote ? quote.parse_id : null;
  const parse = `${quote.document_id} ${parseId}`;
  const span = `${quote.start}-${quote.end}`;
  const path = `${documentPath(quote.document_id)}/boxes${query({ span, parse_id: parseId })}`;
  const ask = async () => {
    if (unprintable.has(parse)) return [];
    try {
      /** @type {{boxes: import("./results.js").Box[]}} */
      const { boxes } = await get(path);
      return boxes.map((box) => box.page);
    } catch {
      unprintable.add(parse); // the viewer says why
      return [];
    }
  };
  const pages = printedPages.get(path) ?? turn.then(ask);
  if (!printedPages.has(path)) turn = pages;
  printedPages.set(path, pages);
  return pages;
}

/**
 * @param {Quote} quote
 * @param {...Node} shown How the quote looks.
 */
export function withCopyButton(quote, ...shown) {
  const control = iconButton("copy", say("copyQuote"), async (/** @type {Event} */ event) => {
    event.stopPropagation();
    await copy(await withSource(quote), say("copyQuote"), say("quoteCopied"));
  });
  return h("div.copyable", shown, control);
}

/** @param {Quote} quote */
async function withSource(quote) {
  const isCitation = "cited_text" in quote;
  const headings = quote.section_path.map((title) =>
    title.length > LONGEST_HEADING ? `${[...title].slice(0, LONGEST_HEADING).join("")}…` : title,
  );
  const source = [
    nameOf(quote.document_id, quote.document),
    headings.join(" › "),
    pageRange(await pagesOf(quote)),
    isCitation && quote.superseded && say("superseded"),
  ];
  return `“${isCitation ? quote.cited_text : quote.text}”\n— ${source.filter(Boolean).join(", ")}`;
}
