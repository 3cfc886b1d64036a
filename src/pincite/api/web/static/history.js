// @ts-check
// Earlier work: all of it, searchable and a page at a time, and the latest beside other views.

import { get, hasEnded, query } from "./api.js";
import { fill, h, iconButton, languageOf } from "./dom.js";
import { jobLink, remember, setTitle } from "./links.js";
import { listDocuments, nameOf } from "./names.js";
import { renameJob, rerunButton, resumeButton } from "./naming.js";
import { PagedList } from "./paging.js";
import { badge } from "./parts.js";
import { say, sayMoment } from "./words.js";

/** @import {HistoryEntry, StoredDocument, ViewOptions} from "./work-types.js" */

const TYPES = ["ask", "check", "brief", "compare", "grid", "review"];
const MOST_RECENT = 10;
const TYPING_MS = 250;

/** @param {object} filters */
export const historyLink = (filters = {}) => `#/history${query(filters)}`;

/**
 * @param {HTMLElement} main
 * @param {ViewOptions} options
 */
export async function historyView(main, { state, signal }) {
  setTitle(say("history"));
  const label = say("searchHistory");
  const search = h("input", {
    type: "search",
    maxlength: 200,
    value: state.get("q"),
    placeholder: label,
    "aria-label": label,
  });
  const types = TYPES.map((type) => new Option(say(`type_${type}`), type, false, type === state.get("type")));
  const type = h("select", { "aria-label": say("workType") }, new Option(say("allWork"), ""), types);
  const document = await documentFilter(state, signal);
  /** @type {PagedList<HistoryEntry>} */
  const pages = new PagedList("history", "history", (entry) => fullItem(entry, () => pages.refresh()), signal);
  const show = () => {
    const filters = { q: search.value.trim() || null, type: type.value || null, document_id: document.value || null };
    remember(historyLink(filters));
    return pages.show(filters, say(Object.values(filters).some(Boolean) ? "noWorkMatches" : "noResults"));
  };
  let typing = 0;
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => signal.aborted || show(), TYPING_MS);
  };
  type.onchange = document.onchange = show;
  await show();
  fill(main, historyFrame("history", [search, type, document], pages.element));
  search.focus();
}

/**
 * The card that the history and the list of sign-offs share.
 * @param {"history" | "signed"} current
 * @param {Element[]} tools
 * @param {Element} body
 */
export function historyFrame(current, tools, body) {
  const tab = (/** @type {string} */ view) =>
    h("a", { href: `#/${view}`, "aria-current": view === current ? "page" : null }, say(`tab_${view}`));
  return h("div.listing", h("nav.views", tab("history"), tab("signed")), h("div.card", h("div.toolbar", tools), body));
}

/**
 * @param {URLSearchParams} state
 * @param {AbortSignal} signal
 */
export async function documentFilter(state, signal) {
  /** @type {StoredDocument[]} */
  const documents = await listDocuments(signal);
  const options = documents.map(
    ({ name, document_id: id }) => new Option(nameOf(id, name), id, false, id === state.get("document_id")),
  );
  return h("select", { "aria-label": say("workDocument") }, new Option(say("allDocuments"), ""), options);
}

/**
 * Fills `section` with the latest work that the filters leave, and resolves to whether there is any.
 * @param {HTMLElement} section
 * @param {string} heading
 * @param {object} filters
 * @param {AbortSignal} signal
 */
export async function showRecent(section, heading, filters, signal) {
  /** @type {{history: HistoryEntry[]}} */
  const { history } = await get(`history${query({ ...filters, limit: MOST_RECENT })}`, signal);
  const item = (/** @type {HistoryEntry} */ entry) =>
    h(
      "li",
      linkTo(entry, unnamed(entry)),
      h("time.muted", sayMoment(entry.created_at)),
      h("p.muted", stateOf(entry), factsOf(entry)),
    );
  const more = h("p", h("a", { href: historyLink(filters) }, say("wholeHistory")));
  fill(section, h("h2", heading), history.length ? [h("ul", history.map(item)), more] : h("p.muted", say("noResults")));
  return history.length > 0;
}

/**
 * @param {HistoryEntry} entry
 * @param {() => void} onRenamed
 */
function fullItem(entry, onRenamed) {
  const { job_id: id, type, name, questions } = entry;
  const asked = questions.slice(name ? 0 : 1).join(" · ");
  return h(
    "li",
    h("span.badge.plain", say(`type_${type}`)),
    h(
      "div",
      linkTo(entry, subjectOf(entry)),
      asked && h("p", { lang: languageOf(asked) }, asked),
      h("p.muted", stateOf(entry), factsOf(entry)),
    ),
    h("time.muted", { title: new Date(entry.created_at).toLocaleString() }, sayMoment(entry.created_at)),
    h(
      "span.row",
      hasEnded(entry) && entry.unfinished > 0 && resumeButton(id),
      iconButton("pencil", say("rename"), () => renameJob(id, name, unnamed(entry)).then(onRenamed)),
      type !== "ask" && rerunButton(id),
    ),
  );
}

/** @param {HistoryEntry} entry */
const subjectOf = ({ questions, collection, documents: [first] }) =>
  questions[0] ?? collection ?? (first ? nameOf(first.document_id, first.name) : "");

/** @param {HistoryEntry} entry */
function unnamed(entry) {
  const subject = subjectOf(entry);
  return entry.type === "ask" ? subject : say("titled", { type: say(`type_${entry.type}`), subject });
}

/**
 * @param {HistoryEntry} entry
 * @param {string} fallback Its title if it has no name.
 */
function linkTo(entry, fallback) {
  const title = entry.name ?? fallback;
  return h("a", { href: jobLink(entry.job_id), lang: languageOf(title) }, title);
}

/** @param {HistoryEntry} entry */
function stateOf(entry) {
  if (entry.status !== "succeeded") return badge(hasEnded(entry) ? entry.status : "stage_other");
  return entry.unfinished > 0 && h("span.badge.bad", say("unfinished", { count: entry.unfinished }));
}

/** @param {HistoryEntry} entry */
function factsOf({ name, collection, documents, document_count: count, question_count: questions }) {
  if (!name && !questions && count === 1) return null; // its title says it all
  const names = documents.map((each) => nameOf(each.document_id, each.name)).join(", ");
  return [
    questions > 1 && say("questionCount", { count: questions }),
    collection ?? (count > documents.length ? say("andMore", { names, count: count - documents.length }) : names),
  ]
    .filter(Boolean)
    .join(" · ");
}
