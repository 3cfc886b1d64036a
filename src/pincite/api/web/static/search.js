// @ts-check
// One collection, or all documents: its members, the passages that a search finds, or the answer to a question.

import { answerCard } from "./answers.js";
import { follow, get, hasEnded, list, query, request, submit } from "./api.js";
import { collectionLink, collectionPath } from "./collections.js";
import { prompt } from "./dialogs.js";
import { button, fill, h, iconButton, languageOf } from "./dom.js";
import { Evidence } from "./evidence.js";
import { copyLinkButton, jobLink, readLink, setTitle } from "./links.js";
import { listDocuments, nameOf } from "./names.js";
import { rename } from "./naming.js";
import { badge, failure, notesList, progressLine, reportButtons, working } from "./parts.js";
import { Drawer } from "./reader.js";
import { STARTERS } from "./starters.js";
import { say, sayError } from "./words.js";

/** @import {Job, StoredDocument, ViewOptions} from "./work-types.js" */

const PASSAGES = 30;

/**
 * Each search and each question has an address of its own, so Back returns to the one before.
 * @param {HTMLElement} main
 * @param {ViewOptions & {job?: Job}} options
 */
export async function searchView(main, { job, state, signal }) {
  const collection = job?.request.collection ?? state.get("collection");
  const words = job?.request.question ?? state.get("q") ?? "";
  const [drawer, body] = [new Drawer(signal, () => {}), h("div.scroller.found")];
  const all = await listDocuments(signal);
  // An answer outlives its collection.
  const gone = (/** @type {any} */ error) =>
    job && error.code === "collection_not_found" ? null : Promise.reject(error);
  /** @type {StoredDocument[] | null} */
  const members = collection === null ? all : await list("documents", { collection }, signal).catch(gone);
  const name = collection ?? say("allDocuments");
  const heading = h("h2.name", h("a", { href: collectionLink(collection), lang: languageOf(name) }, name));
  const toolbar = h("div.toolbar", heading, collection && members && toolsOf(collection, members), copyLinkButton());
  const form = members && queryForm(collection, words);
  setTitle(job?.name ?? name);
  fill(main, h("div.batch", h("section.table", toolbar, form, body), drawer.element));
  form?.querySelector("input").focus();

  const onChoose = (/** @type {number} */ _, /** @type {any} */ places) => {
    drawer.open(say("source"), null, document.activeElement);
    drawer.reader.show(places);
  };
  if (job) await showAnswer(body, job, onChoose, signal);
  else if (words) await showPassages(body, { q: words, collection }, onChoose, signal);
  else showMembers(body, collection, members ?? []);
}

/**
 * @param {string} collection
 * @param {StoredDocument[]} members
 */
function toolsOf(collection, members) {
  const starter = (/** @type {"grid" | "review"} */ type) =>
    button("", say(`type_${type}`), () => STARTERS[type].start(members.toReversed()), { title: say(`help_${type}`) });
  const onRename = async () => {
    const renamed = await rename(collectionPath(collection), { value: collection, required: true, maxlength: 100 });
    if (renamed) location.replace(collectionLink(renamed.name));
  };
  const act = async () => {
    await request(collectionPath(collection), { method: "DELETE" });
    location.replace("#/collections");
  };
  const title = say("deleteCollection");
  const onDelete = () =>
    prompt({ title, body: h("p", say("deleteCollectionHelp")), yes: say("delete"), no: null, danger: true, act });
  return [
    members.length > 0 && [starter("grid"), starter("review")],
    iconButton("pencil", say("rename"), onRename),
    iconButton("trash", title, onDelete),
  ];
}

/**
 * @param {string | null} collection
 * @param {string} words
 */
function queryForm(collection, words) {
  const label = say(collection ? "searchOrAsk" : "searchHint");
  const field = h("input", {
    type: "search",
    value: words,
    required: true,
    maxlength: 8000,
    placeholder: label,
    "aria-label": label,
  });
  const search = () => {
    if (field.reportValidity()) location.hash = collectionLink(collection, { q: field.value.trim() });
  };
  const ask = async () => {
    if (field.reportValidity())
      location.hash = jobLink((await submit({ type: "ask", question: field.value, collection })).id);
  };
  const [searcher, asker] = [button("", say("search"), search), collection ? button("", say("type_ask"), ask) : null];
  // Enter presses the dark button: Ask for a question, and Search for mere words.
  const showDefault = () => {
    const asks = asker && /[?？]\s*$/.test(field.value);
    for (const control of [searcher, asker])
      control?.classList.toggle("primary", control === (asks ? asker : searcher));
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    form.querySelector(".primary").click();
  };
  const form = h("form.toolbar.query", { onsubmit, oninput: showDefault }, field, searcher, asker);
  showDefault();
  return form;
}

/**
 * @param {HTMLElement} body
 * @param {string | null} collection
 * @param {StoredDocument[]} members
 */
function showMembers(body, collection, members) {
  const item = (/** @type {StoredDocument} */ member) => {
    const { document_id: id, status } = member;
    const name = nameOf(id, member.name);
    const remove = async () => {
      await request(`${collectionPath(collection ?? "")}/documents/${id}`, { method: "DELETE" });
      members.splice(members.indexOf(member), 1);
      showMembers(body, collection, members);
    };
    const title =
      status === "ready"
        ? h("a", { href: readLink([id]) }, name)
        : [name, " ", badge(status === "failed" ? status : "stage_parse")];
    return h(
      "li",
      h("div", { lang: languageOf(name) }, title),
      collection && iconButton("close", say("takeOut", { name }), remove),
    );
  };
  fill(body, h("h3", say("documentCount", { count: members.length })), h("ul.work", members.map(item)));
}

/**
 * @param {HTMLElement} body
 * @param {object} wanted
 * @param {Function} onChoose
 * @param {AbortSignal} signal
 */
async function showPassages(body, wanted, onChoose, signal) {
  fill(body, progressLine({ stage: "search", done: 0, total: 0 }));
  try {
    const { passages, notes } = await get(`search${query({ ...wanted, limit: PASSAGES })}`, signal);
    const evidence = new Evidence(passages, { withDocument: true, numbered: false, onChoose });
    fill(
      body,
      notesList(notes),
      passages.length ? [h("h3", say("bestPassages")), evidence.element] : h("p.empty", say("noPassages")),
    );
  } catch (error) {
    fill(body, h("p.empty.error", { role: "alert" }, sayError(error)));
  }
}

/**
 * @param {HTMLElement} body
 * @param {Job} job
 * @param {Function} onChoose
 * @param {AbortSignal} signal
 */
async function showAnswer(body, job, onChoose, signal) {
  const question = job.request.question ?? "";
  const heading = h("header.row", h("h3", { lang: languageOf(question) }, question));
  if (!hasEnded(job)) {
    const progress = working(job);
    fill(body, heading, progress.element);
    job = await follow(job.id, progress.onEvent, signal);
  }
  if (job.status !== "succeeded") return void fill(body, heading, failure(job));
  if (job.result.matches.length) heading.append(...reportButtons(job, job.request.collection, ["xlsx", "html"]));
  fill(body, heading, answerCard(job.result, { withDocument: true, onChoose }).element);
}
