// Small pieces that several views share.

import { cancel, download, jobPath, query } from "./api.js";
import { button, fill, h, icon, languageOf } from "./dom.js";
import { say, sayError } from "./words.js";

const TONES = {
  good: ["consistent"],
  bad: ["conflict", "failed", "sum", "words_digits", "date_order", "substantive", "departs"],
  warn: ["needs_review", "superseded", "dangling_reference", "mismatched_reference", "undefined_term", "duplicate_definition"],
  info: ["amended", "answered", "overridden", "wording", "base"],
};
const REPORTS = { docx: "Word", xlsx: "Excel", html: "HTML", ics: "iCalendar" };

export const toneOf = (word) => Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";
export const badge = (word) => h(`span.badge.${toneOf(word)}`, say(word));
export const stemOf = (name) => name.replace(/\.\w{1,8}(?=( \(\d+\))?$)/, "");

export function progressLine({ stage, done, total }, share = total ? done / total : null) {
  const label = say(`stage_${stage}`, {}, say("stage_other"));
  const bar = h("progress", { value: share, "aria-label": label });
  return h("span.progress", bar, total > 1 && stage !== "download" ? `${label} ${done} / ${total}` : label);
}

/** A job's progress, with a button that cancels it. `update` takes later progress, and `onEvent` its events. */
export function working(job) {
  const line = h("span", progressLine(job.status === "queued" ? { stage: "queued" } : job.progress));
  const element = h(
    "div.working",
    line,
    button(".quiet", say("cancel"), () => cancel(job.id)),
  );
  const update = (progress) => fill(line, progressLine(progress));
  return { element, update, onEvent: (type, data) => type === "progress" && update(data) };
}

/** Why a job, or a row of one, has no result. */
export const failure = ({ status, error }) =>
  h("div.failure", badge(status), status === "failed" && error && h("p", sayError(error)));

export function notesList(notes, onPage) {
  const item = ({ code, message, page }) => {
    const place = page && say("pageShort", { page });
    const link = place && (onPage ? button(".link", place, () => onPage(page)) : `(${place})`);
    const original = h("span", { lang: languageOf(message) }, message);
    return h(
      "li",
      say(`note_${code}`, {}, ""),
      " ",
      original,
      (onPage || !message.includes(page)) && link && [" ", link],
    );
  };
  return notes.length > 0 && h("ul.notes", notes.map(item));
}

export const warningsList = (notes, onPage) =>
  notes.length > 0 &&
  h("details.warnings", h("summary", say("warnings", { count: notes.length })), notesList(notes, onPage));

/** `target` gives the path and the file's name when the button is pressed. */
export const downloadButton = (label, target) =>
  button(".download", [icon("download"), label], () => download(...target()));

export const highlightsButton = (jobIds, name) =>
  downloadButton(say("highlighted"), () => [
    `highlights.pdf${query({ job_id: jobIds() })}`,
    `${stemOf(name())} - ${say("highlighted").replace(" PDF", "")}.pdf`,
  ]);

export const reportButtons = (job, name, formats) =>
  formats.map((format) =>
    downloadButton(REPORTS[format], () => [`${jobPath(job.id)}/report.${format}`, `${job.name ?? name}.${format}`]),
  );
