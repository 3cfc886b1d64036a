// Answers and findings as cards: what is claimed, the quotes that prove it, and the notes on it.

import { button, h, languageOf, unlessSelecting } from "./dom.js";
import { marked, placeOf, valueMarks } from "./marks.js";
import { badge, notesList, toneOf, warningsList } from "./parts.js";
import { Text } from "./source.js";
import { say } from "./words.js";

const CLOSEST_SHOWN = 3;
const LONGEST_HEADING = 48;

export const outcomeOf = (answer) => (answer.status === "answered" && answer.verdict) || answer.status;

/** The last two steps of a citation's path, which tell it from others; unless `brief`, also the first. */
export function pathOf({ section_path: path = [] }, brief = false) {
  const shorten = (title) =>
    title.length > LONGEST_HEADING ? `${[...title].slice(0, LONGEST_HEADING).join("")}…` : title;
  const top = path.length > 2 && !brief ? [path[0]] : [];
  return [...top, ...path.slice(-2)].map(shorten).join(" › ");
}

export function whereIs(citation, { withDocument, number, brief } = {}) {
  const pages = citation.pages ?? citation.boxes.map((box) => box.page);
  const page = pages.length > 0 && [...new Set([pages[0], pages.at(-1)])].join("–");
  const path = [withDocument && citation.document, pathOf(citation, brief)].filter(Boolean).join(" · ");
  return h(
    "span.where",
    number && h("span.number", String(number)),
    h("span.path", { title: [citation.document, ...(citation.section_path ?? [])].join(" › ") }, path),
    citation.superseded && badge("superseded"),
    page && h("span.leaf", say("pageShort", { page })),
  );
}

export function quoted(citation, marks) {
  const text = new Text(citation.cited_text ?? citation.text, citation.start);
  // A tab parts the cells of a table's row.
  const cells = (part) => part.split("\t").map((cell, index) => [index > 0 && h("span.cell", "\t"), cell]);
  const parts = marked(text, text.start, text.end, marks).map((part) =>
    typeof part === "string" ? cells(part) : part,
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
        whereIs(citation, { withDocument, number: numbered && index + 1, brief: Boolean(citation.side) }),
        quoted(citation, valueMarks(citation, differs)),
      );
    });
    const sides = [...new Set(citations.map((citation) => citation.side).filter(Boolean))].sort((a, b) => a - b);
    this.sides = sides.length > 1 ? sides.map((side) => citations.filter((citation) => citation.side === side)) : [];
    const quoteOf = (citation) => this.quotes[citations.indexOf(citation)];
    const others = citations.filter((citation) => !this.sides.flat().includes(citation));
    const ranks = Array.from({ length: Math.max(0, ...this.sides.map((side) => side.length)) }, (_, rank) =>
      h(
        "div.sides",
        this.sides.map((side) => quoteOf(side[rank]) ?? h("div")),
      ),
    );
    this.element = h("div.evidence", ranks, others.map(quoteOf));
  }

  /** A citation that stands on one side of a comparison is shown with its counterpart on another. */
  choose(index, byUser = false) {
    const citation = this.citations[index] ?? this.citations[0];
    if (!citation) return;
    const own = this.sides.find((side) => side.includes(citation));
    const other = own && this.sides.find((side) => side !== own);
    const shown = other
      ? [citation, other[own.indexOf(citation)] ?? other[0]].sort((a, b) => a.side - b.side)
      : [citation];
    clearChosenQuotes();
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
  const quotes = answer.citations.map((citation) => citation.cited_text).join("");
  const onlyQuotes = cited && lettersOf(answer.answer.replace(/\[\d+\]/g, "")) === lettersOf(quotes);
  // Warnings about a whole file come with every answer. They matter most where the answer is in doubt.
  const isRoutine = (note) =>
    answer.status === "answered" && answer.citations.some((each) => note.message.startsWith(`${each.document}: `));
  const element = h(
    `div.answer.${toneOf(outcome)}`,
    { "data-outcome": outcome },
    h("div.verdict", badge(outcome), outcome === "needs_review" && h("span", say("why_needs_review"))),
    !onlyQuotes && h("p.claim", { lang: languageOf(answer.answer) }, answer.answer.split(/(\[\d+\])/).map(reference)),
    understood &&
      lettersOf(understood) !== lettersOf(answer.question) &&
      h("p.muted", say("understoodAs", { question: understood })),
    notesList(answer.notes.filter((note) => !isRoutine(note))),
    !cited && evidence.quotes.length > 0 && h("h4", say("closest")),
    evidence.element,
    warningsList(answer.notes.filter(isRoutine)),
  );
  return { element, evidence };
}

const lettersOf = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
