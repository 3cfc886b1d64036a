// @ts-check
// The parts of the API's replies that signing off, the history and the views of briefs, reviews and collections read.

/** @import {Citation, Value} from "./results.js" */

/**
 * @typedef {{state: URLSearchParams, signal: AbortSignal}} ViewOptions
 * @typedef {{document_id: string, name: string}} NamedDocument
 * @typedef {NamedDocument & {status: string, size: number}} StoredDocument
 * @typedef {{name: string, document_count: number, created_at: string}} Collection
 * @typedef {{document: string, document_id: string, match: string, value: Value | null, citations: Citation[],
 *   reason: string, error: object | null}} Match
 */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {string} status
 * @property {string | null} name
 * @property {{document_ids: string[], question: string | null, collection: string | null}} request
 * @property {any} result
 * @property {object | null} error
 */

/**
 * @typedef {object} SignOff
 * @property {"confirmed" | "corrected" | "dismissed"} decision
 * @property {Value | null} value
 * @property {Citation[]} citations
 * @property {string} note
 * @property {string} by
 * @property {string} at
 * @property {{question: string, answer: string, value: Value | null}} signed
 * @property {boolean} outdated
 */

/**
 * @typedef {{citations: Citation[], value?: Value | null, sign_off: SignOff | null}} Signable
 * @typedef {Signable & {kind: string, label: string, group: string | null, status: string,
 *   calculation: {expression: string} | null, notes: object[]}} BriefItem
 * @typedef {Signable & {requirement: Citation, label: string, mandatory: boolean,
 *   outcome: string, reason: string}} ReviewResult
 * @typedef {{document: string, document_id: string, status: string, error: object | null,
 *   results: ReviewResult[], notes: object[]}} ReviewRow
 */

/**
 * @typedef {object} SignedEntry
 * @property {"cell" | "finding" | "item" | "result"} kind
 * @property {NamedDocument[]} documents
 * @property {string | null} job_id
 * @property {string} entry
 * @property {SignOff} sign_off
 */

/**
 * @typedef {object} HistoryEntry
 * @property {string} job_id
 * @property {string} type
 * @property {string} status
 * @property {string | null} name
 * @property {string | null} collection
 * @property {string[]} questions
 * @property {number} question_count
 * @property {NamedDocument[]} documents
 * @property {number} document_count
 * @property {number} unfinished
 * @property {string} created_at
 */

export {};
