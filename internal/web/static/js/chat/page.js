// Chat: the conversation, which lives only in this page.

import { call, Task } from "../api.js";
import { byId, fill, find, h, onSubmit, swap } from "../dom.js";
import { count, dollars } from "../format.js";
import { reporting } from "../notice.js";
import { clearKeyboard, drawKeyboard, press } from "./keyboard.js";
import { listRequests } from "./requests.js";

const TURNS_SENT = 20; // more than a reply reads
const CLOCK_MS = 100;

const replying = new Task();
/** @type {Api.Turn[]} */
const history = [];

/**
 * @param {Api.Totals} totals
 * @param {number} seconds
 */
const tally = (totals, seconds) =>
  [`${seconds.toFixed(1)} s`, count(totals.keys, "key"), count(totals.requests, "request"), dollars(totals)].join(
    " · ",
  );

function scrollDown() {
  byId("conversation").scrollTop = byId("conversation").scrollHeight;
}

/** @param {string} message */
async function converse(message) {
  const signal = replying.start();
  const bubble = h("p", { class: "bubble theirs", "aria-busy": "true" });
  const meter = h("small", { class: "meter", "aria-live": "off" });
  byId("openers").hidden = true;
  byId("conversation").append(h("p", { class: "bubble mine" }, message), bubble, meter);
  clearKeyboard();

  /** @type {Api.Totals} */
  let totals = { seconds: 0, keys: 0, requests: 0, usd: 0 };
  const started = performance.now();
  const tick = () => fill(meter, tally(totals, (performance.now() - started) / 1000));
  const timer = setInterval(tick, CLOCK_MS);
  tick();
  scrollDown();
  const addChip = listRequests(message);
  /** @param {Api.ChatEvent} event */
  const progress = (event) => {
    totals = event;
    fill(bubble, event.text);
    addChip(event.call);
    if (event.key) press(event.key);
    scrollDown();
  };
  try {
    const result = await call("chat", { message, history: history.slice(-TURNS_SENT) }, { signal, progress });
    history.push({ message, reply: result.reply });
    fill(bubble, result.reply);
    fill(meter, tally(result, result.seconds), result.note && ` · ${result.note}`);
  } catch (error) {
    tick();
    meter.append(signal.aborted ? " · stopped" : " · failed");
    if (!signal.aborted) find("message", HTMLInputElement).value ||= message;
    throw error;
  } finally {
    clearInterval(timer);
    bubble.ariaBusy = "false";
    bubble.hidden = !bubble.textContent;
    scrollDown();
  }
}

/** @param {string} message */
async function send(message) {
  const [start, stop] = [byId("send"), byId("chat-stop")];
  if (!message || start.hidden) return;
  const input = find("message", HTMLInputElement);
  input.value = "";
  input.focus({ preventScroll: true });
  swap(start, stop);
  await reporting(byId("chat-error"), () => converse(message));
  swap(stop, start);
}

export function setUpChat() {
  drawKeyboard();
  onSubmit("chat-form", () => send(find("message", HTMLInputElement).value.trim()));
  byId("chat-stop").addEventListener("click", () => replying.stop());
  for (const opener of byId("openers").querySelectorAll("button")) {
    opener.addEventListener("click", () => send(opener.textContent));
  }
}
