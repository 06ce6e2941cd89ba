// Starts the pages, and shows the one that the address names.

import { calls } from "./api.js";
import { setUpAsk } from "./ask/page.js";
import { setUpChat } from "./chat/page.js";
import { byId, fill, find, onSubmit } from "./dom.js";
import { holdDrops } from "./files.js";
import { loadExamples, setUpLaugh } from "./laugh/page.js";
import { showLedger } from "./ledger/page.js";
import { notice, reporting } from "./notice.js";
import { setUpSettings, showSettings } from "./settings.js";
import { refreshStatus, watchStatus } from "./status.js";
import { setUpTheme } from "./theme.js";
import { currentToken, takeToken } from "./token.js";

/** @type {Map<string, (() => void) | undefined>} each page's id, and what refreshes it when it is opened */
const PAGES = new Map([
  ["laugh", undefined],
  ["chat", undefined],
  ["ask", undefined],
  ["ledger", showLedger],
  ["settings", showSettings],
]);

let unlocked = false;

function showPage() {
  const named = location.hash.slice("#/".length);
  const current = PAGES.has(named) ? named : "laugh";
  for (const id of PAGES.keys()) byId(id).hidden = !unlocked || id !== current;
  for (const link of byId("nav").querySelectorAll("a")) {
    link.ariaCurrent = unlocked && link.hash === `#/${current}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · sayso`;
  }
  if (unlocked) PAGES.get(current)?.();
  return byId(current);
}

function lock() {
  unlocked = false;
  byId("gate").hidden = false;
  showPage();
}

async function unlock() {
  if (takeToken(location.hash)) history.replaceState(null, "", "/");
  if (!currentToken()) return lock();
  await reporting(byId("frame-error"), async () => {
    await refreshStatus();
    await loadExamples();
    unlocked = true;
    byId("gate").hidden = true;
    showPage();
  });
}

setUpTheme();
holdDrops();
watchStatus();
setUpLaugh();
setUpChat();
setUpAsk();
setUpSettings();

calls.addEventListener("locked", lock);
addEventListener("hashchange", () => {
  if (location.hash.startsWith("#token=")) unlock();
  else showPage().querySelector("h1")?.focus({ preventScroll: true });
});
onSubmit("gate-form", () => {
  const link = find("gate-link", HTMLInputElement);
  if (takeToken(link.value)) unlock();
  else fill(byId("frame-error"), notice("bad", "that link has no token; copy all of it, up to the end of the line"));
  link.value = "";
});
unlock();
