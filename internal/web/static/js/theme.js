// Light, dark, or whichever the system uses.

import { byId } from "./dom.js";

const KEY = "sayso-theme";

export function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem(KEY) ?? "system";
  for (const choice of byId("theme").querySelectorAll("input")) {
    choice.checked = choice.value === root.dataset.theme;
    choice.addEventListener("change", () => {
      root.dataset.theme = choice.value;
      localStorage.setItem(KEY, choice.value);
    });
  }
}
