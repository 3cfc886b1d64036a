// @ts-check
// A review: how each document stands against the requirements of a tender or a playbook.

import { batchName, failuresList, watchBatch } from "./batches.js";
import { button, fill, h, languageOf } from "./dom.js";
import { Evidence, quoted, whereIs } from "./evidence.js";
import { copyLinkButton } from "./links.js";
import { listDocuments } from "./names.js";
import { jobTools } from "./naming.js";
import { badge, notesList, reportButtons, stemOf, warningsList } from "./parts.js";
import { isDismissed, signedCount, signedMark } from "./sign-off.js";
import { say } from "./words.js";
import { Worklist } from "./worklist.js";

/** @import {Job, ReviewResult, ReviewRow, ViewOptions} from "./work-types.js" */

/** @type {Record<string, string>} Gravest first. */
const TONES = { deviates: "bad", missing: "bad", needs_review: "warn", met: "good" };
const OUTCOMES = Object.keys(TONES);

/** A result counts where a person has put it. A dismissed one counts nowhere. @param {ReviewResult} result */
const groupOf = (result) => (isDismissed(result) ? "dismissed" : (result.sign_off?.value?.text ?? result.outcome));

/**
 * @param {HTMLElement} main
 * @param {ViewOptions & {job: Job}} options
 */
export async function reviewView(main, { job, state, signal }) {
  await listDocuments(signal);
  const groups = Object.fromEntries([...OUTCOMES, "dismissed"].map((group) => [group, say(group)]));
  const list = new Worklist(job.id, groups, state, signal);
  /** @type {string[]} */
  const names = job.result.requirement_ids.map((/** @type {string} */ id, /** @type {number} */ at) =>
    batchName(id, job.result.requirements[at]),
  );
  const against = names.join(", ");
  const [{ document_id: firstId, document: first }, ...others] = job.result.rows;
  const subject = others.length ? null : batchName(firstId, first);
  const [status, overview] = [h("div.status"), h("div.overview")];
  const toolbar = h(
    "div.toolbar",
    h("h2.name", say("against", { name: against })),
    status,
    jobTools(job, say("titled", { type: say("type_review"), subject: subject ?? against })),
    copyLinkButton(),
    reportButtons(job, `${stemOf(subject ?? names[0])} - ${say("type_review")}`, ["docx", "xlsx", "html"]),
  );
  /** @type {{rows: ReviewRow[], notes: object[]}} */
  let review = job.result;
  let chosen = Math.min(review.rows.length, Number.parseInt(state.get("entry") ?? state.get("row") ?? "", 10) || 1) - 1;

  const choose = (/** @type {number} */ index) => {
    chosen = index;
    list.drawer.close();
    show();
    overview.querySelector('[aria-pressed="true"]').focus();
  };
  list.onSigned = () => fill(overview, overviewOf(review.rows, chosen, choose));
  function show() {
    const row = review.rows[chosen];
    list.state = { row: chosen ? chosen + 1 : null };
    list.onSigned();
    list.show(
      row.results.map((result, at) => lineOf(result, row, `${chosen + 1}-${at + 1}`, job.result.requirement_ids[0])),
      [failuresList(review.rows), notesList(review.notes), warningsList(row.notes)],
    );
  }
  const onResult = (/** @type {typeof review} */ result) => {
    // A row that has ended is kept, since an open line holds on to its results.
    const rows = result.rows.map((row, at) => (row.status === review.rows[at].status ? review.rows[at] : row));
    review = { ...result, rows };
    show();
  };
  fill(main, list.layOut([toolbar, overview]));
  await watchBatch(job, status, onResult, signal);
}

/**
 * @param {ReviewRow[]} rows
 * @param {number} chosen
 * @param {(index: number) => void} choose
 */
function overviewOf(rows, chosen, choose) {
  return rows.map((row, index) => {
    const tally = (/** @type {string} */ outcome) => {
      const results = row.results.filter((result) => groupOf(result) === outcome);
      const count = outcome === "met" ? 0 : results.filter((result) => result.mandatory).length;
      const mandatory = count > 0 && say("ofThemMandatory", { count });
      return results.length > 0 && h(`span.badge.${TONES[outcome]}`, `${say(outcome)} ${results.length}`, mandatory);
    };
    const signed = rows.length > 1 && h("span.muted", signedCount(row.results));
    const facts = row.status === "succeeded" ? [OUTCOMES.map(tally), signed] : badge(row.status);
    const content = [h("strong", { lang: languageOf(row.document) }, batchName(row.document_id, row.document)), facts];
    return button("", content, () => choose(index), { "aria-pressed": index === chosen });
  });
}

/**
 * @param {ReviewResult} result
 * @param {ReviewRow} row
 * @param {string} address
 * @param {string} firstId Of the requirements' documents: the one that a place need not name.
 */
function lineOf(result, { document_id: documentId }, address, firstId) {
  const { requirement, label, mandatory, outcome, reason, citations } = result;
  const words = (label || requirement.cited_text).replaceAll("\t", " | ");
  const verdict = () => h(`span.badge.said.${TONES[outcome]}`, say(outcome));
  const must = () => mandatory && h("span.badge.plain", say("mandatory"));
  const cells = () => [
    h(
      "span",
      h("span.subject", { lang: languageOf(words) }, must(), words),
      whereIs(requirement, { withDocument: requirement.document_id !== firstId, brief: true }),
    ),
    h(
      "span.outcome",
      verdict(),
      h("span.said", { lang: languageOf(reason) }, reason),
      signedMark(result.sign_off, say),
      citations.length > 0 && [quoted(citations[0], []), whereIs(citations[0], { brief: true })],
    ),
  ];
  const card = (/** @type {any} */ reader) => {
    const onChoose = (/** @type {number} */ _, /** @type {object[]} */ places) => reader.show(places);
    const options = { withDocument: true, numbered: false, differs: outcome === "deviates", onChoose };
    const evidence = new Evidence([requirement, ...citations], options);
    const claim = h("div.verdict", verdict(), must(), h("span", { lang: languageOf(reason) }, reason));
    return { element: h(`div.answer.${TONES[outcome]}`, claim, evidence.element), show: () => evidence.choose(1) };
  };
  const signing = { documentId, choices: OUTCOMES.filter((each) => each !== outcome) };
  return { address, entry: result, group: () => groupOf(result), cells, title: words, card, signing };
}
