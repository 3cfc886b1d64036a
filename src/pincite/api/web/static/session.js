// @ts-check
// The API key, and what other tabs must do when it goes or changes.

import { forgetDrafts } from "./drafts.js";

const KEY = "pincite.key";
export const SIGNER = "pincite.signer"; // the name under which entries are signed off
const otherTabs = new BroadcastChannel("pincite.sign-out");

export const storedKey = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/**
 * @param {string} key
 * @param {boolean} lasting Whether every tab gets it, also after the browser was closed.
 */
export function storeKey(key, lasting) {
  (lasting ? localStorage : sessionStorage).setItem(KEY, key);
  announce();
}

/** Forgets the key that this tab uses. */
export function forgetKey() {
  (sessionStorage.getItem(KEY) ? sessionStorage : localStorage).removeItem(KEY);
  announce();
}

export function signOut() {
  otherTabs.postMessage(null);
  leave();
}

function leave() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  localStorage.removeItem(SIGNER);
  forgetDrafts();
  announce();
  location.replace(location.pathname);
}

const announce = () => dispatchEvent(new Event("keychange"));

otherTabs.onmessage = leave;
addEventListener("storage", ({ key }) => {
  const concernsThisTab = (key === KEY || key === null) && !sessionStorage.getItem(KEY);
  if (!concernsThisTab) return;
  announce();
  location.reload();
});
