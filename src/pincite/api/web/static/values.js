// @ts-check
// Answers by what their values mean: "one year" equals "12 months", and comes after "90 days".

import { outcomeOf } from "./answers.js";
import { asSigned } from "./sign-off.js";
import { say } from "./words.js";

/**
 * @typedef {import("./results.js").Answer} Answer
 *
 * @typedef {object} Typed
 * @property {string} scale Values on one scale can be compared. Currencies are never converted.
 * @property {number | string} size
 * @property {string} key The same for equal values.
 * @property {string} label
 * @property {boolean} isValue False for an answer that has none.
 */

/** @type {Record<string, number>} In minutes. A month is a twelfth of a year, and a working day a fifth of a week. */
const DURATIONS = {
  minute: 1,
  hour: 60,
  working_hour: 252,
  day: 1440,
  working_day: 2016,
  week: 10_080,
  month: 43_800,
  year: 525_600,
};

/**
 * @param {string} kind
 * @param {number | string} normal
 * @param {string | null} unit
 */
export function measured(kind, normal, unit) {
  const minutes = kind === "duration" && DURATIONS[unit ?? ""];
  if (minutes) return { scale: kind, size: Number(normal) * minutes };
  return { scale: `${kind} ${unit ?? ""}`, size: typeof normal === "string" ? normal.toLowerCase() : normal };
}

/**
 * @param {Answer | undefined} given A document that failed, or still waits, has none.
 * @returns {Typed}
 */
export function typed(given) {
  const answer = given && asSigned(given);
  if (answer?.value) {
    const { kind, normal, unit, text } = answer.value;
    const { scale, size } = measured(kind, normal, unit);
    const label = kind === "list" ? String(normal) : text;
    return { scale, size, key: `${scale} ${size}`, label, isValue: true };
  }
  const outcome = answer ? outcomeOf(answer) : "noAnswer";
  const label = say(outcome === "answered" ? "noValue" : outcome);
  return { scale: "", size: outcome, key: outcome, label, isValue: false };
}

/**
 * Answers without a value come last, in either direction.
 * @param {Typed} a
 * @param {Typed} b
 * @param {number} direction 1 or -1.
 */
export function compareValues(a, b, direction = 1) {
  if (a.scale !== b.scale) return Number(b.isValue) - Number(a.isValue) || a.scale.localeCompare(b.scale);
  const order =
    typeof a.size === "number" && typeof b.size === "number"
      ? a.size - b.size
      : String(a.size).localeCompare(String(b.size), undefined, { numeric: true });
  return a.isValue ? direction * order : order;
}
