// The page's addresses: #/ lists the documents, #/read?doc=… opens some, and #/jobs/ID?… is a result.

import { query } from "./api.js";
import { copy } from "./clipboard.js";
import { iconButton } from "./dom.js";
import { say } from "./words.js";

export const readLink = (ids) => `#/read${query({ doc: ids })}`;
export const amendmentsLink = (ids, state = {}) => `#/amendments${query({ doc: ids, ...state })}`;
export const jobLink = (id, state = {}) => `#/jobs/${id}${query(state)}`;

export function currentRoute() {
  const [path, search] = location.hash.split("?");
  const [, view, id] = path.split("/");
  return { view, id, state: new URLSearchParams(search) };
}

/** Keeps the address in step with what is shown, so that a reload comes back to it. */
export const remember = (link) => history.replaceState(history.state, "", link);

export function setTitle(title) {
  document.title = `${title} · pincite`;
  document.querySelector(".masthead .title").textContent = title;
}

export const copyLinkButton = (link = () => location.hash) =>
  iconButton("link", say("copyLink"), () =>
    copy(new URL(link(), location.href).href, say("copyLink"), say("linkCopied")),
  );
