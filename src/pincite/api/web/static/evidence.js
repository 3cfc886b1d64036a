// The quotes that prove an answer or a finding, and where they stand.

import { fill, h, languageOf, unlessSelecting } from "./dom.js";
import { marked, placeOf, valueMarks } from "./marks.js";
import { nameOf } from "./names.js";
import { badge } from "./parts.js";
import { pageLabel, withCopyButton } from "./quoting.js";
import { Text } from "./source.js";

const LONGEST_HEADING = 48;

/** The last two steps of a citation's path, which tell it from others; unless `brief`, also the first. */
export function pathOf({ section_path: path = [] }, brief = false) {
  const shorten = (title) =>
    title.length > LONGEST_HEADING ? `${[...title].slice(0, LONGEST_HEADING).join("")}…` : title;
  const top = path.length > 2 && !brief ? [path[0]] : [];
  return [...top, ...path.slice(-2)].map(shorten).join(" › ");
}

export function whereIs(citation, { withDocument = false, number = 0, brief = false } = {}) {
  const name = nameOf(citation.document_id, citation.document);
  const title = [name, ...(citation.section_path ?? [])].join(" › ");
  const file = withDocument && h("span.file", name);
  return h(
    "span.where",
    number && h("span.number", String(number)),
    h("span.path", { title }, file, pathOf(citation, brief)),
    citation.superseded && badge("superseded"),
    pageLabel(citation),
  );
}

export function quoted(citation, marks) {
  const text = new Text(citation.cited_text ?? citation.text, citation.start);
  // A tab parts the cells of a table's row.
  const cells = (words) => words.split("\t").map((cell, index) => [index > 0 && h("span.cell", "\t"), cell]);
  const parts = marked(text, text.start, text.end, marks).map((part) =>
    typeof part === "string" ? cells(part) : fill(part, cells(part.textContent)),
  );
  return h("span.words", { lang: languageOf(text.string) }, parts);
}

export function clearChosenQuotes() {
  for (const quote of document.querySelectorAll(".quote[aria-current]")) quote.removeAttribute("aria-current");
}

/** The citations of one answer or finding. `onChoose(index, places, byUser)` is told what a viewer should show. */
export class Evidence {
  constructor(citations, { differs = false, withDocument = false, numbered = true, onChoose }) {
    Object.assign(this, { citations, differs, onChoose });
    this.quotes = citations.map((citation, index) => {
      const onclick = unlessSelecting(() => this.choose(index, true));
      const onkeydown = (event) => {
        if (!["Enter", " "].includes(event.key)) return;
        event.preventDefault();
        this.choose(index, true);
      };
      return h(
        "div.quote",
        { role: "button", tabindex: 0, onclick, onkeydown },
        whereIs(citation, { withDocument, number: numbered ? index + 1 : 0, brief: Boolean(citation.side) }),
        quoted(citation, valueMarks(citation, differs)),
      );
    });
    const sides = [...new Set(citations.map((citation) => citation.side).filter(Boolean))].sort((a, b) => a - b);
    this.sides = sides.length > 1 ? sides.map((side) => citations.filter((citation) => citation.side === side)) : [];
    const quoteOf = (citation) => citation && withCopyButton(citation, this.quotes[citations.indexOf(citation)]);
    const others = citations.filter((citation) => !this.sides.flat().includes(citation));
    const ranks = Array.from({ length: Math.max(0, ...this.sides.map((side) => side.length)) }, (_, rank) =>
      h(
        "div.sides",
        this.sides.map((side) => quoteOf(side[rank]) ?? h("div")),
      ),
    );
    this.element = h("div.evidence", ranks, others.map(quoteOf));
  }

  /**
   * A citation that stands on one side of a comparison is shown with its counterpart on another, and
   * superseded words with the current ones.
   */
  choose(index, byUser = false) {
    const citation = this.citations[index] ?? this.citations[0];
    if (!citation) return;
    const own = this.sides.find((side) => side.includes(citation));
    const other = own && this.sides.find((side) => side !== own);
    const current = citation.superseded && this.citations.find((each) => !each.superseded);
    const shown = other
      ? [citation, other[own.indexOf(citation)] ?? other[0]].sort((a, b) => a.side - b.side)
      : [current, citation].filter(Boolean);
    clearChosenQuotes();
    for (const each of shown) this.quotes[this.citations.indexOf(each)].setAttribute("aria-current", "true");
    const places = shown.map((each) => placeOf(each, this.citations, (cited) => valueMarks(cited, this.differs)));
    this.onChoose(this.citations.indexOf(citation), places, byUser);
  }
}
