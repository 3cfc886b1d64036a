// @ts-check
// Waits for a server that is out of reach, and says so meanwhile.

import { notices } from "./dialogs.js";
import { h } from "./dom.js";
import { say } from "./words.js";

const RETRY_MS = 1000;
const PROBE_MS = 10_000;
const UNAVAILABLE = [502, 503, 504];
/** @type {Promise<boolean> | null} */
let waiting = null;

/**
 * Resolves once the server is ready. False means that it was never away, so a failed request has another cause.
 * @returns {Promise<boolean>}
 */
export function outlastOutage() {
  waiting ??= wait().finally(() => {
    waiting = null;
  });
  return waiting;
}

async function wait() {
  if (await isReady()) return false;
  const notice = notices.appendChild(h("div.notice", say("reconnecting")));
  do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  while (!(await isReady()));
  notice.remove();
  return true;
}

const isReady = () =>
  fetch("readyz", { signal: AbortSignal.timeout(PROBE_MS) }).then(
    (reply) => !UNAVAILABLE.includes(reply.status),
    () => false,
  );
