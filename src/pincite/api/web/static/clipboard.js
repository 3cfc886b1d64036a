// @ts-check
// Puts text on the clipboard.

import { notify, prompt } from "./dialogs.js";
import { h } from "./dom.js";
import { say } from "./words.js";

/**
 * @param {string} text
 * @param {string} title What the user asked for, shown if they have to copy it themselves.
 * @param {string} done What is said once it is copied.
 */
export async function copy(text, title, done) {
  try {
    await navigator.clipboard.writeText(text);
    notify(done);
  } catch {
    // Browsers offer the clipboard only over HTTPS or on localhost.
    const field = h("textarea", { rows: 4, readonly: true, "aria-label": title, onfocus: () => field.select() }, text);
    await prompt({ title, body: h("label.field", field), yes: say("close"), no: null, required: true });
  }
}
