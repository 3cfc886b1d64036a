// @ts-check
// What documents are called. Namesakes are numbered from the oldest, alike in every view.

import { list } from "./api.js";

/** @type {Map<string, string>} */
const names = new Map();

/** @param {{document_id: string, name: string}[]} documents All of them, newest first. */
function learnNames(documents) {
  /** @type {Map<string, string[]>} */
  const bearers = new Map();
  for (const { document_id: id, name } of documents) bearers.set(name, [id, ...(bearers.get(name) ?? [])]);
  names.clear();
  for (const [name, ids] of bearers) {
    for (const [index, id] of ids.entries()) names.set(id, ids.length > 1 ? `${name} (${index + 1})` : name);
  }
}

/**
 * Lists the documents, and learns their names.
 * @param {AbortSignal} signal
 */
export async function listDocuments(signal) {
  const documents = await list("documents", {}, signal);
  learnNames(documents);
  return documents;
}

/**
 * @param {string} id
 * @param {string} fallback For a document that is not in the list.
 */
export const nameOf = (id, fallback) => names.get(id) ?? fallback;
