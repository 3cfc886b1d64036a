// @ts-check
// What was typed and not yet sent. It lasts as long as the tab, through reloads and changes of language.

const PREFIX = "pincite.draft.";

/** @param {string} name */
export const draft = (name) => sessionStorage.getItem(PREFIX + name);

/**
 * @param {string} name
 * @param {string} text An empty one removes the draft.
 */
export function saveDraft(name, text) {
  if (text) sessionStorage.setItem(PREFIX + name, text);
  else sessionStorage.removeItem(PREFIX + name);
}

export function forgetDrafts() {
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
}
