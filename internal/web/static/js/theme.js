// Light, dark, or whichever the system uses.

import { byId } from "./dom.js";

import { recall, remember } from "./storage.js";

const KEY = "sayso-theme";

export function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = recall(KEY) ?? "system";
  for (const choice of byId("theme").querySelectorAll("input")) {
    choice.checked = choice.value === root.dataset.theme;
    choice.addEventListener("change", () => {
      root.dataset.theme = choice.value;
      remember(KEY, choice.value);
    });
  }
}
