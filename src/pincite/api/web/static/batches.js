// What the views of a comparison and a grid share: their rows arrive one by one.

import { get, hasEnded, jobPath } from "./api.js";
import { fill } from "./dom.js";
import { failure, working } from "./parts.js";

const WAIT_SECONDS = 2;

/** Shows the job's state in `status` until it ends, and gives `onResult` the result whenever a row has ended. */
export async function watchBatch(job, status, onResult, signal) {
  const progress = working(job);
  if (!hasEnded(job)) fill(status, progress.element);
  for (let shown = null; ; job = await get(`${jobPath(job.id)}?wait=${WAIT_SECONDS}`, signal)) {
    const states = (job.result.comparisons ?? job.result.rows).map((row) => row.status).join();
    if (states !== shown) onResult(job.result);
    shown = states;
    if (hasEnded(job)) return void fill(status, job.status !== "succeeded" && failure(job));
    progress.update(job.progress);
  }
}
