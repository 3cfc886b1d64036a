// What the views of a comparison and a grid share: their rows arrive one by one.

import { get, hasEnded, jobPath } from "./api.js";
import { fill, h } from "./dom.js";
import { nameOf } from "./names.js";
import { resumeButton } from "./naming.js";
import { failure, working } from "./parts.js";
import { say, sayError } from "./words.js";

const WAIT_SECONDS = 2;

/** The server forgets the name of a deleted document, and gives its id instead. */
export const batchName = (id, name) => nameOf(id, name === id ? say("deletedDocument") : name);

/** Which rows failed, and why. */
export function failuresList(rows) {
  const failed = rows.filter((row) => row.status === "failed");
  const item = ({ document_id: id, document, error }) => {
    const name = batchName(id, document);
    return h("li", !error.message.includes(name) && `${name}: `, sayError(error));
  };
  const summary = h("summary", say("someFailed", { count: failed.length, total: rows.length }));
  return failed.length > 0 && h("details.failures", { open: failed.length === 1 }, summary, h("ul", failed.map(item)));
}

/** Shows the job's state in `status` until it ends, and gives `onResult` the result whenever a row has ended. */
export async function watchBatch(job, status, onResult, signal) {
  const progress = working(job);
  if (!hasEnded(job)) fill(status, progress.element);
  for (let shown = null; ; job = await get(`${jobPath(job.id)}?wait=${WAIT_SECONDS}`, signal)) {
    const rows = job.result.comparisons ?? job.result.rows;
    const states = rows.map((row) => row.status).join();
    if (states !== shown) onResult(job.result);
    shown = states;
    if (hasEnded(job)) {
      const unfinished = rows.some((row) => row.status !== "succeeded" && row.error?.code !== "document_deleted");
      const outcome = job.status !== "succeeded" && failure(job);
      return void fill(status, h("div.row", outcome, unfinished && resumeButton(job.id)));
    }
    progress.update(job.progress);
  }
}
