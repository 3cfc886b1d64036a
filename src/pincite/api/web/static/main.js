// The frame around every view, and the choice of view by address.

import { amendmentsView } from "./amendments.js";
import { get, jobPath } from "./api.js";
import { briefView } from "./brief.js";
import { collectionsView } from "./collections.js";
import { comparisonView } from "./comparison.js";
import { conversationView } from "./conversation.js";
import { notices, report } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { findingsView } from "./findings.js";
import { gridView } from "./grid.js";
import { historyView } from "./history.js";
import { libraryView } from "./library.js";
import { currentRoute, setTitle } from "./links.js";
import { reviewView } from "./review.js";
import { searchView } from "./search.js";
import { signOut, storedKey } from "./session.js";
import { signedView } from "./signed.js";
import { acceptDrops } from "./uploads.js";
import { language, say, sayError, switchLanguage } from "./words.js";

const RESULT_VIEWS = {
  ask: (main, options) => (options.job.request.collection ? searchView : conversationView)(main, options),
  brief: briefView,
  check: findingsView,
  compare: comparisonView,
  grid: gridView,
  review: reviewView,
};
const OTHER_VIEWS = {
  amendments: amendmentsView,
  collections: collectionsView,
  history: historyView,
  search: searchView,
  signed: signedView,
};
const main = h("main", { tabindex: -1 });
let leaving = new AbortController();

/** A view puts itself into `main`, and stops its work when `signal` aborts. */
async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const { view, id, state } = currentRoute();
  fill(main, h("p.empty", say("loading"))).focus();
  try {
    if (view === "read" && state.has("doc")) {
      await conversationView(main, { documentIds: state.getAll("doc"), state, signal });
    } else if (view === "jobs") {
      const job = await get(jobPath(id), signal);
      await (RESULT_VIEWS[job.type] ?? libraryView)(main, { job, state, signal });
    } else {
      await (OTHER_VIEWS[view] ?? libraryView)(main, { state, signal });
    }
  } catch (error) {
    if (signal.aborted) return;
    fill(main, h("div.empty", h("p.error", { role: "alert" }, sayError(error)), button("", say("retry"), show)));
  }
}

/** Nothing that was read with one key stays on the screen under another, or under none. */
function onKeyChange() {
  signOutButton.hidden = !storedKey();
  leaving.abort();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(main);
  fill(notices);
  setTitle(say("documents"));
  if (storedKey()) show();
}

const signOutButton = button(".quiet", say("keyForget"), signOut, { hidden: !storedKey() });

document.documentElement.lang = language;
fill(
  document.body,
  h(
    "header.masthead",
    h("span.brand", h("img", { src: "static/icon.svg", alt: "" }), "pincite"),
    h("a", { href: "#/" }, say("documents")),
    h("a", { href: "#/collections" }, say("collections")),
    h("a", { href: "#/history" }, say("history")),
    h("h1.title"),
    signOutButton,
    button(".quiet", say("otherLanguage"), switchLanguage),
  ),
  main,
  notices,
);
addEventListener("keychange", onKeyChange);
addEventListener("hashchange", show);
addEventListener("unhandledrejection", (event) => {
  report(event.reason);
  if (event.reason.name === "AbortError") event.preventDefault();
});
acceptDrops();
show();
