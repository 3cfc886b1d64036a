// @ts-check
// An answer as a card: its value, how sure it is, how it was worked out, its parts, and the quotes that prove it.

import { button, h, languageOf } from "./dom.js";
import { Evidence } from "./evidence.js";
import { isSameSpan } from "./marks.js";
import { matchesList } from "./matches.js";
import { nameOf } from "./names.js";
import { badge, notesList, toneOf, warningsList } from "./parts.js";
import { say } from "./words.js";

/**
 * @typedef {import("./results.js").Answer} Answer
 * @typedef {(text: string) => (string | Node)[]} Linker Turns each [1] in a text into a button.
 */

const CLOSEST_SHOWN = 3;
/** @type {[least: number, word: string][]} */
const CONFIDENCES = [
  [0.9, "veryLikely"],
  [0.7, "likely"],
  [0.5, "uncertain"],
  [0, "doubtful"],
];

/** @param {Answer} answer */
export const outcomeOf = (answer) => (answer.status === "answered" && answer.verdict) || answer.status;

/** @param {string} text An answer's, whose [1] mean nothing without its citations. */
export const withoutMarks = (text) => text.replace(/\s*\[\d+\]/g, "");

/**
 * Where nothing is cited, the evidence is the passages that came closest.
 * @param {Answer} answer
 * @param {{withDocument?: boolean, onChoose: Function}} options
 */
export function answerCard(answer, options) {
  const outcome = outcomeOf(answer);
  const cited = answer.citations.length > 0;
  const evidence = new Evidence(cited ? answer.citations : answer.passages.slice(0, CLOSEST_SHOWN), {
    ...options,
    differs: answer.verdict === "conflict" || answer.verdict === "overridden",
    numbered: cited,
  });
  const link = linker(answer, answer, evidence);
  const claim = answer.parts.length || answer.matches.length ? "" : claimOf(answer);
  const understood = answer.constraints.understood_as;
  // Warnings about a whole file come with every answer. They matter most where the answer is in doubt.
  const routine = answer.notes.filter(
    ({ message }) =>
      answer.status === "answered" && answer.citations.some((each) => message.startsWith(`${each.document}: `)),
  );
  const element = h(
    `div.answer.${toneOf(outcome)}`,
    { "data-outcome": outcome },
    !(answer.parts.length && outcome === "answered") && headline(answer, link),
    outcome === "needs_review" && h("p.caution", say("why_needs_review")),
    answer.parts.length > 0 && partsList(answer, evidence),
    claim && h("p.claim", { lang: languageOf(claim) }, link(claim)),
    understood &&
      lettersOf(understood) !== lettersOf(answer.question) &&
      h("p.muted", say("understoodAs", { question: understood })),
    notesList(answer.notes.filter((note) => !routine.includes(note))),
    !cited && !answer.matches.length && evidence.quotes.length > 0 && h("h4", say("closest")),
    answer.matches.length ? matchesList(answer.matches, options.onChoose) : evidence.element,
    warningsList(routine),
  );
  return { element, evidence };
}

/**
 * @param {Answer} answer
 * @param {Linker} link
 */
function headline(answer, link) {
  const { value, calculation, confidence } = answer;
  const word =
    confidence !== null && answer.status !== "not_found" && CONFIDENCES.find(([least]) => confidence >= least);
  const chance = say("chance", { percent: Math.min(99, Math.floor(100 * (confidence ?? 0))) });
  const operands = calculation?.citations.map((number) => ` [${number}]`).join("");
  const outcome = outcomeOf(answer);
  return [
    h(
      "div.verdict",
      value && h("strong.short", { lang: languageOf(value.text) }, value.text),
      !(value && (outcome === "answered" || (outcome === "not_found" && answer.matches.length))) && badge(outcome),
      word && h("span.confidence", { title: chance }, say(word[1])),
    ),
    calculation &&
      h("p.calculation", h("span.muted", say("calculated")), " ", calculation.expression, link(operands ?? "")),
  ];
}

/**
 * @param {Answer} whole
 * @param {Evidence} evidence
 */
function partsList(whole, evidence) {
  const byDocument = whole.parts.every((part) => part.question === whole.parts[0].question);
  const parts = whole.parts.filter((part) => !byDocument || part.citations.length);
  /** @param {Answer} part */
  const item = (part) => {
    const [first] = part.citations;
    const title = byDocument ? nameOf(first.document_id, first.document) : part.question;
    const link = linker(part, whole, evidence);
    const marks = part.citations.map((_, index) => `[${index + 1}]`).join(" ");
    const words = part.value ? claimOf(part) || (!part.calculation && marks) : part.answer;
    const claim = words && h("p.claim", { lang: languageOf(words) }, link(words));
    return h("li", h("h4", { lang: languageOf(title) }, title), headline(part, link), claim);
  };
  // A part that cites nothing does not name its document. The whole answer has a line for it.
  const isSilent = (/** @type {string} */ line) =>
    !/\[\d+\]/.test(line) && !whole.citations.some((each) => line.startsWith(`${each.document}: `));
  const silent = byDocument ? whole.answer.split("\n").filter(isSilent) : [];
  return h(
    "ul.parts",
    parts.map(item),
    silent.map((line) => h("li.muted", line)),
  );
}

/**
 * A part numbers its citations by itself; its buttons show their numbers in the whole.
 * @param {Answer} part
 * @param {Answer} whole
 * @param {Evidence} evidence
 * @returns {Linker}
 */
const linker = (part, whole, evidence) => (text) =>
  text.split(/(\[\d+\])/).map((piece) => {
    const own = part.citations[Number(piece.match(/^\[(\d+)\]$/)?.[1]) - 1];
    if (!own) return piece;
    const index = whole.citations.findIndex((each) => isSameSpan(each, own));
    const number = index + 1;
    const label = { "aria-label": say("citation", { number }) };
    return number ? button(".number", String(number), () => evidence.choose(index, true), label) : "";
  });

/**
 * What the answer's text says besides its value, its calculation and the quotes that it opens with.
 * @param {Answer} answer
 */
function claimOf({ answer, value, calculation, citations }) {
  const lead = value && (calculation ? `${value.text} = ${calculation.expression}` : value.text);
  let rest = lead ? answer.replace(`${lead} — `, "") : answer;
  if (value?.kind === "list") rest = rest.replace(`${lead}\n`, "");
  for (;;) {
    const [all, words, number] = rest.match(/^(.*?)\[(\d+)\]/s) ?? [];
    const quote = citations[Number(number) - 1]?.cited_text;
    if (!all || !quote || lettersOf(words) !== lettersOf(quote)) break;
    rest = rest.slice(all.length);
  }
  // Without a value before it, "But elsewhere…" needs the quote that it follows.
  return value || !rest.trim() ? rest.trim() : answer;
}

/** @param {string} text */
const lettersOf = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
