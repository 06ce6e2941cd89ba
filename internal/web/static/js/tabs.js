// A tab list that follows the arrow keys.

/**
 * Selects the first tab, and returns a function that selects one by its id.
 * @param {HTMLElement} list
 * @param {(id: string) => void} selected
 */
export function tabs(list, selected) {
  const all = [...list.querySelectorAll("button")];
  /** @param {string} id */
  const select = (id) => {
    for (const tab of all) {
      tab.setAttribute("aria-selected", String(tab.id === id));
      tab.tabIndex = tab.id === id ? 0 : -1;
    }
    selected(id);
  };
  all.forEach((tab, i) => {
    tab.addEventListener("click", () => select(tab.id));
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: i - 1, ArrowRight: (i + 1) % all.length, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      all.at(to)?.focus();
      all.at(to)?.click();
    });
  });
  all[0]?.click();
  return select;
}
