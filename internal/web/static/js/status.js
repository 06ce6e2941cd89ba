// The frame's live parts: which model answers, warnings, a download's progress, and what the run has used.

import { call, calls } from "./api.js";
import { button, byId, fill, find, h } from "./dom.js";
import { providerName } from "./format.js";
import { notice } from "./notice.js";

const POLL_MS = 500;

/** @type {Api.Status | undefined} */
let latest;
let running = 0;
/** @type {Set<string>} */
const warned = new Set();

/** Sends "change" when another model answers. */
export const model = new EventTarget();

export const currentStatus = () => latest;

export async function refreshStatus() {
  const before = latest;
  const status = await call("status", {});
  latest = status;
  const place = status.endpoint ? `sends to ${new URL(status.endpoint).host}` : "on this machine";
  fill(byId("model"), h("b", {}, `${providerName(status.provider)} · ${status.model}`), ` · ${place}`);
  byId("model").hidden = false;
  const redacted = status.redacted.length > 0 && ` · redacted before sending: ${status.redacted.join(", ")}`;
  fill(byId("usage"), `This run: ${status.usage}`, redacted);
  showWarnings(status.warnings);
  showDownload(running > 0 ? status.download : undefined);
  if (before?.provider !== status.provider || before.model !== status.model) model.dispatchEvent(new Event("change"));
}

/** @param {string[]} warnings all of the run's, oldest first */
function showWarnings(warnings) {
  for (const warning of warnings.filter((text) => !warned.has(text))) {
    warned.add(warning);
    const shown = notice("warn", warning);
    shown.append(button({}, () => shown.remove(), "Dismiss"));
    byId("warnings").append(shown);
  }
}

/** @param {Api.Status["download"]} download */
function showDownload(download) {
  byId("download").hidden = !download;
  if (!download) return;
  const [done, total] = [download.done, download.total].map((bytes) => Math.floor(bytes / 1e6));
  fill(byId("download-text"), `Downloading the ${download.model} model, once: ${done} of ${total} MB`);
  find("download-bar", HTMLProgressElement).value = download.done / download.total;
}

/** Keeps the frame current while any call runs. That call reports a server that has gone. */
export function watchStatus() {
  const refresh = () => refreshStatus().catch(() => showDownload(undefined));
  let timer = 0;
  calls.addEventListener("start", () => {
    if (running++ === 0) timer = setInterval(refresh, POLL_MS);
  });
  calls.addEventListener("end", () => {
    if (--running === 0) clearInterval(timer);
    refresh();
  });
}
