// Questions that need a reply before the page goes on, and passing messages.

import { button, h, iconButton, unlessBusy } from "./dom.js";
import { say, sayError } from "./words.js";

const NOTICE_MS = 4000;
export const notices = h("div.notices", { role: "status" });

/**
 * Resolves to the form's data, with `choice` set to "no" by the second button; or to null if it is dismissed.
 * `act` gets that data first. If it fails, the dialog stays open as it was filled in, and says why.
 */
export function prompt({ title, body, yes, no, danger = false, required = false, act = async (_reply) => {} }) {
  return new Promise((resolve) => {
    let reply = null;
    const problem = h("div");
    const finish = async (choice) => {
      const given = { ...Object.fromEntries(new FormData(form)), choice };
      try {
        await act(given);
        reply = given;
        dialog.close();
      } catch (error) {
        problem.replaceChildren(h("p.error", { role: "alert" }, sayError(error)));
      }
    };
    const onsubmit = (event) => {
      event.preventDefault();
      unlessBusy(actions.lastChild, () => finish("yes"));
    };
    const actions = h(
      "div.actions",
      !required && button("", say("cancel"), () => dialog.close()),
      no && button("", no, () => finish("no")),
      h(danger ? "button.danger" : "button.primary", yes),
    );
    const form = h("form", { onsubmit }, h("h2", title), body, problem, actions);
    const onclose = () => {
      dialog.remove();
      resolve(reply);
    };
    const dialog = h("dialog", { "aria-label": title, onclose }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
}

export function notify(message, { stay = false } = {}) {
  const notice = h("div.notice", h("span", message), stay && iconButton("close", say("close"), () => notice.remove()));
  notices.append(notice);
  if (!stay) setTimeout(() => notice.remove(), NOTICE_MS);
}

export function report(error) {
  if (error.name !== "AbortError") notify(sayError(error), { stay: true });
}
