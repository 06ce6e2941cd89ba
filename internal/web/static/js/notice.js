// Errors, warnings and confirmations, shown where the action was taken.

import { CallError, wasStopped } from "./api.js";
import { fill, h } from "./dom.js";

const HEADINGS = { bad: "Error", warn: "Note", good: "Done" };

/**
 * @param {keyof typeof HEADINGS} kind
 * @param {string} message
 * @param {import("./dom.js").Child[]} actions
 */
export function notice(kind, message, ...actions) {
  const text = h("p", {}, h("b", {}, `${HEADINGS[kind]}: `), message);
  return h("div", { class: `notice ${kind}`, role: kind === "bad" && "alert" }, text, ...actions);
}

/**
 * Runs work, and shows its failure in a slot. Being stopped is not a failure.
 * @param {HTMLElement} slot
 * @param {() => Promise<void>} work
 */
export async function reporting(slot, work) {
  fill(slot);
  try {
    await work();
  } catch (error) {
    if (wasStopped(error)) return;
    const settingsHelp = error instanceof CallError && error.model && !slot.closest("#settings");
    const message = error instanceof Error ? error.message : String(error);
    fill(slot, notice("bad", message, settingsHelp && h("a", { href: "#/settings" }, "Open Settings")));
  }
}
