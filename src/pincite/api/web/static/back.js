// @ts-check
// In a narrow window a document covers the results that it was opened from. The browser's Back uncovers them.

const narrow = matchMedia("(max-width: 960px)");
const viewPath = () => location.hash.split("?")[0];

export class Cover {
  /** @type {string | null} */
  #over = null;

  /**
   * @param {() => void} onBack
   * @param {AbortSignal} signal
   */
  constructor(onBack, signal) {
    const onPop = () => {
      // A link to another view fires this event too.
      if (this.#over !== viewPath() || history.state?.covering) return;
      this.#over = null;
      onBack();
    };
    addEventListener("popstate", onPop, { signal });
  }

  raise() {
    if (!narrow.matches) return;
    if (!history.state?.covering) history.pushState({ covering: true }, "");
    this.#over = viewPath();
  }

  /** Calls `onBack` by way of the history, so that no idle step is left in it. False if nothing is covered. */
  lower() {
    if (!this.#over || !history.state?.covering) return false;
    history.back();
    return true;
  }
}
