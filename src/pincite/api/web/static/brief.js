// @ts-check
// A brief: the terms, dates and requirements of a tender or a contract.

import { follow, hasEnded } from "./api.js";
import { fill, h, languageOf } from "./dom.js";
import { Evidence, whereIs } from "./evidence.js";
import { amendmentsLink, copyLinkButton, setTitle } from "./links.js";
import { listDocuments } from "./names.js";
import { jobTools } from "./naming.js";
import { badge, failure, notesList, reportButtons, stemOf, toneOf, warningsList, working } from "./parts.js";
import { isSettled, signedMark } from "./sign-off.js";
import { Text } from "./source.js";
import { say } from "./words.js";
import { Worklist } from "./worklist.js";

/**
 * @import {Citation, Note} from "./results.js"
 * @import {BriefItem, Job, ViewOptions} from "./work-types.js"
 */

const KINDS = ["term", "date", "mandatory", "rejection", "qualification", "document", "scoring", "obligation"];
const OF_AMENDMENTS = ["item_deleted", "other_change", "unplaced_change"];

/**
 * @param {HTMLElement} main
 * @param {ViewOptions & {job: Job}} options
 */
export async function briefView(main, { job, state, signal }) {
  await listDocuments(signal);
  const groups = Object.fromEntries(KINDS.map((kind) => [kind, say(`items_${kind}`)]));
  const list = new Worklist(job.id, groups, state, signal);
  const [status, toolbar] = [h("div.status"), h("div.toolbar")];
  setTitle(job.name ?? say("type_brief"));
  fill(main, list.layOut([fill(toolbar, status)]));
  list.body.classList.add("brief");
  if (!hasEnded(job)) {
    const progress = working(job);
    fill(status, progress.element);
    job = await follow(job.id, progress.onEvent, signal);
  }
  if (job.status !== "succeeded")
    return void fill(toolbar, fill(status, failure(job)), jobTools(job, say("type_brief")));

  /** @type {{documents: string[], items: BriefItem[], notes: Note[]}} */
  const { documents, items, notes } = job.result;
  const tools = jobTools(job, say("titled", { type: say("type_brief"), subject: documents.join(", ") }));
  const formats = ["docx", "xlsx", "html", ...(items.some((item) => item.value?.kind === "date") ? ["ics"] : [])];
  const reports = reportButtons(job, `${stemOf(documents[0])} - ${say("type_brief")}`, formats);
  const ids = job.request.document_ids;
  const changes = ids.length > 1 && h("a.button", { href: amendmentsLink(ids) }, say("type_amendments"));
  fill(toolbar, h("h2.name", documents.join(", ")), changes, tools, copyLinkButton(), reports);
  const lines = items.map((item, at) => ({
    address: `${at + 1}`,
    entry: item,
    group: () => item.kind,
    cells: () => cellsOf(item, ids[0]),
    title: item.label,
    signing: { documentId: ids[0] },
    card: (/** @type {any} */ reader) => cardOf(item, reader, ids),
  }));
  // A change that no item shows must not lie folded among the routine warnings.
  const unshown = notes.filter(({ code }) => OF_AMENDMENTS.includes(code));
  const routine = notes.filter((note) => !unshown.includes(note));
  list.show(lines, [notesList(unshown), warningsList(routine), !items.length && h("p.empty", say("noItems"))]);
}

/**
 * @param {BriefItem} item
 * @param {string} firstId The document that a place need not name.
 */
function cellsOf(item, firstId) {
  const { label, group, value, status, citations } = item;
  const [first] = citations;
  const said = value && h("strong.said", { lang: languageOf(value.text) }, value.text);
  const old = citations.find((citation) => citation.superseded);
  return [
    h(
      value || !first ? "span.subject" : "span.subject.said",
      { lang: languageOf(label) },
      group && h("span.muted", `${group} · `),
      label,
    ),
    h(
      "span.outcome",
      item.sign_off?.value && signedMark(item.sign_off),
      said,
      old && [value && supersededValue(old), badge("amended")],
      status !== "answered" && !(first && isSettled(item)) && badge(status),
      !item.sign_off?.value && signedMark(item.sign_off),
    ),
    first && whereIs(first, { withDocument: first.document_id !== firstId, brief: true }),
  ];
}

/** @param {Citation} citation */
function supersededValue({ cited_text: words, start, value_spans: [span] }) {
  return span && h("s.superseded", { lang: languageOf(words) }, new Text(words, start).slice(span[0], span[1]));
}

/**
 * @param {BriefItem} item
 * @param {any} reader
 * @param {string[]} documentIds
 */
function cardOf({ value, status, citations, calculation, notes }, reader, documentIds) {
  const onChoose = (/** @type {number} */ _, /** @type {object[]} */ places) => reader.show(places);
  const evidence = new Evidence(citations, {
    withDocument: documentIds.length > 1,
    numbered: citations.length > 1,
    onChoose,
  });
  const element = h(
    `div.answer.${toneOf(status)}`,
    status !== "answered" && h("div.verdict", badge(status), status === "needs_review" && say("why_needs_review")),
    value &&
      h(
        "p.claim",
        { lang: languageOf(value.text) },
        h("strong", value.text),
        calculation && ` = ${calculation.expression}`,
      ),
    notesList(notes),
    evidence.element,
  );
  return {
    element,
    show: () => (citations.length ? evidence.choose(0) : reader.show([{ documentId: documentIds[0] }])),
  };
}
