// Questions that need a reply before the page goes on, and passing messages.

import { button, h, iconButton } from "./dom.js";
import { say, sayError } from "./words.js";

const NOTICE_MS = 4000;
export const notices = h("div.notices", { role: "status" });

/** Resolves to the form's data, with `choice` set to "no" by the second button; or to null if it is dismissed. */
export function prompt({ title, body, yes, no, danger = false, required = false }) {
  return new Promise((resolve) => {
    let reply = null;
    const finish = (choice) => {
      reply = { ...Object.fromEntries(new FormData(form)), choice };
      dialog.close();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      finish("yes");
    };
    const actions = h(
      "div.actions",
      !required && button("", say("cancel"), () => dialog.close()),
      no && button("", no, () => finish("no")),
      h(danger ? "button.danger" : "button.primary", yes),
    );
    const form = h("form", { onsubmit }, h("h2", title), body, actions);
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
