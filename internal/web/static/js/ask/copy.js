// "Copy as": the last request as a command, a call to curl, or a Go program.

import { byId, fill } from "../dom.js";
import { tabs } from "../tabs.js";

/** @type {Record<string, string>} by the id of each tab */
let snippets = {};
let chosen = "";

function showChosen() {
  fill(byId("snippet"), snippets[chosen]);
  fill(byId("copy"), "Copy");
}

/** @param {Api.Answered | undefined} answered */
export function offerCopies(answered) {
  byId("copy-card").hidden = !answered;
  if (answered) snippets = { "as-command": answered.command, "as-curl": answered.curl, "as-go": answered.go };
  showChosen();
}

async function copy() {
  try {
    await navigator.clipboard.writeText(snippets[chosen] ?? "");
    fill(byId("copy"), "Copied");
  } catch {
    getSelection()?.selectAllChildren(byId("snippet"));
    fill(byId("copy"), "Selected: now copy it");
  }
}

export function setUpCopy() {
  tabs(byId("copy-tabs"), (id) => {
    chosen = id;
    showChosen();
  });
  byId("copy").addEventListener("click", copy);
}
