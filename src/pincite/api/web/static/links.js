// The page's addresses: #/ lists the documents, #/read?doc=… opens some, and #/jobs/ID?… is a result.

import { query } from "./api.js";
import { notify, prompt } from "./dialogs.js";
import { h, iconButton } from "./dom.js";
import { say } from "./words.js";

export const readLink = (ids) => `#/read${query({ doc: ids })}`;
export const jobLink = (id, state = {}) => `#/jobs/${id}${query(state)}`;

export function currentRoute() {
  const [path, search] = location.hash.split("?");
  const [, view, id] = path.split("/");
  return { view, id, state: new URLSearchParams(search) };
}

/** Keeps the address in step with what is shown, so that a reload comes back to it. */
export const remember = (link) => history.replaceState(null, "", link);

export function setTitle(title) {
  document.title = `${title} · pincite`;
  document.querySelector(".masthead .title").textContent = title;
}

export const copyLinkButton = (link = () => location.hash) =>
  iconButton("link", say("copyLink"), async () => {
    const address = new URL(link(), location.href).href;
    try {
      await navigator.clipboard.writeText(address);
      notify(say("linkCopied"));
    } catch {
      // Browsers offer the clipboard only over HTTPS or on localhost.
      const field = h("input", { value: address, readonly: true, onfocus: () => field.select() });
      prompt({ title: say("copyLink"), body: h("label.field", field), yes: say("close"), required: true });
    }
  });
