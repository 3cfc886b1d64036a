// Answers and findings as cards: what is claimed, the quotes that prove it, and the notes on it.

import { button, h, languageOf, unlessSelecting } from "./dom.js";
import { marked, placeOf, valueMarks } from "./marks.js";
import { badge, notesList, toneOf } from "./parts.js";
import { Text } from "./source.js";
import { say } from "./words.js";

const CLOSEST_SHOWN = 3;
const LONGEST_HEADING = 48;

export const outcomeOf = (answer) => (answer.status === "answered" && answer.verdict) || answer.status;

/** The last steps of a citation's path, which are the ones that tell it from others. */
export function whereIs(citation, withDocument = false) {
  const shorten = (title) => (title.length > LONGEST_HEADING ? `${[...title].slice(0, LONGEST_HEADING).join("")}…` : title);
  const pages = citation.pages ?? citation.boxes.map((box) => box.page);
  const page = pages.length > 0 && [...new Set([pages[0], pages.at(-1)])].join("–");
  const path = (citation.section_path ?? []).slice(-2).map(shorten).join(" › ");
  return [withDocument && citation.document, path, page && say("pageShort", { page })].filter(Boolean).join(" · ");
}

export function quoted(citation, marks) {
  const text = new Text(citation.cited_text ?? citation.text, citation.start);
  // A tab parts the cells of a table's row.
  const cells = (part) => part.split("\t").map((cell, index) => [index > 0 && h("span.cell", "\t"), cell]);
  const parts = marked(text, text.start, text.end, marks).map((part) => (typeof part === "string" ? cells(part) : part));
  return h("span.words", { lang: languageOf(text.string) }, parts);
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
      const where = h("span", { title: citation.section_path?.join(" › ") }, whereIs(citation, withDocument));
      return h(
        "div.quote",
        { role: "button", tabindex: 0, onclick, onkeydown },
        h("span.where", numbered && h("span.number", String(index + 1)), where),
        quoted(citation, valueMarks(citation, differs)),
      );
    });
    const sides = [...new Set(citations.map((citation) => citation.side).filter(Boolean))].sort((a, b) => a - b);
    this.sides = sides.length > 1 ? sides.map((side) => citations.filter((citation) => citation.side === side)) : [];
    const quoteOf = (citation) => this.quotes[citations.indexOf(citation)];
    const others = citations.filter((citation) => !this.sides.flat().includes(citation));
    const columns = this.sides.map((side) => h("div.side", side.map(quoteOf)));
    this.element = h("div.evidence", columns.length > 0 && h("div.sides", columns), others.map(quoteOf));
  }

  /** A citation that stands on one side of a comparison is shown with its counterpart on another. */
  choose(index, byUser = false) {
    const citation = this.citations[index] ?? this.citations[0];
    if (!citation) return;
    const own = this.sides.find((side) => side.includes(citation));
    const other = own && this.sides.find((side) => side !== own);
    const shown = other ? [citation, other[own.indexOf(citation)] ?? other[0]].sort((a, b) => a.side - b.side) : [citation];
    for (const quote of document.querySelectorAll(".quote[aria-current]")) quote.removeAttribute("aria-current");
    for (const each of shown) this.quotes[this.citations.indexOf(each)].setAttribute("aria-current", "true");
    const places = shown.map((each) => placeOf(each, this.citations, (cited) => valueMarks(cited, this.differs)));
    this.onChoose(this.citations.indexOf(citation), places, byUser);
  }
}

/** {element, evidence}. Where nothing is cited, the evidence is the passages that came closest. */
export function answerCard(answer, options) {
  const outcome = outcomeOf(answer);
  const cited = answer.citations.length > 0;
  const evidence = new Evidence(cited ? answer.citations : answer.passages.slice(0, CLOSEST_SHOWN), {
    ...options,
    differs: ["conflict", "overridden"].includes(answer.verdict),
    numbered: cited,
  });
  const reference = (part) => {
    const number = Number(part.match(/^\[(\d+)\]$/)?.[1]);
    if (!answer.citations[number - 1]) return part;
    const label = { "aria-label": say("citation", { number }) };
    return button(".number", String(number), () => evidence.choose(number - 1, true), label);
  };
  const understood = answer.constraints.understood_as;
  const element = h(
    `div.answer.${toneOf(outcome)}`,
    { "data-outcome": outcome },
    h("div.verdict", badge(outcome), outcome === "needs_review" && h("span", say("why_needs_review"))),
    h("p.claim", { lang: languageOf(answer.answer) }, answer.answer.split(/(\[\d+\])/).map(reference)),
    understood && lettersOf(understood) !== lettersOf(answer.question) && h("p.muted", say("understoodAs", { question: understood })),
    notesList(answer.notes),
    !cited && evidence.quotes.length > 0 && h("h4", say("closest")),
    evidence.element,
  );
  return { element, evidence };
}

const lettersOf = (text) => text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
