// @ts-check
// The shapes of the API's results, as far as the page reads them. Only the type checker loads this file.

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {{page: number}} Box
 * @typedef {{code: string, message: string, page: number | null}} Note
 *
 * @typedef {Span & {document: string, document_id: string, parse_id: string, section_path: string[],
 *   cited_text: string, boxes: Box[], value_spans: number[][], superseded: boolean}} Citation
 * @typedef {Span & {document: string, document_id: string, text: string, pages: number[],
 *   section_path: string[]}} Passage
 *
 * @typedef {{kind: string, text: string, normal: number | string, unit: string | null}} Value
 *
 * @typedef {object} Answer
 * @property {string} question
 * @property {string} status
 * @property {string} answer
 * @property {string | null} verdict
 * @property {number | null} confidence
 * @property {Value | null} value
 * @property {{expression: string, citations: number[]} | null} calculation
 * @property {Citation[]} citations
 * @property {Passage[]} passages
 * @property {Note[]} notes
 * @property {Answer[]} parts
 * @property {import("./work-types.js").Match[]} matches
 * @property {import("./work-types.js").SignOff | null} sign_off
 * @property {{understood_as: string}} constraints
 */

export {};
