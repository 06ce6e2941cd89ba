// The audio tab: a recording, and its transcript for tidying.

import { call, Task } from "../api.js";
import { byId, fill, find, h } from "../dom.js";
import { acceptFiles, offerFile, toUpload } from "../files.js";
import { clock, count } from "../format.js";
import { reporting } from "../notice.js";
import { record } from "./microphone.js";

const transcribing = new Task();

/** @type {File | undefined} */
let recording;
/** @type {Api.Cue[]} */
let cues = [];
/** @type {(() => void) | undefined} */
let stopRecording;

/** Returns the recording with its tidied lines. */
export function currentTake() {
  if (!recording || cues.length === 0) throw new Error("there is no transcript yet; drop a recording, or press Record");
  return { recording, cues };
}

/**
 * @param {Api.Cue} cue
 * @param {number} i
 */
function cueRow(cue, i) {
  const text = h("textarea", { rows: 2, "aria-label": `Line ${i + 1}` }, cue.text);
  text.addEventListener("input", () => {
    cue.text = text.value.replace(/\s+/g, " ").trim();
  });
  return h("li", {}, h("small", {}, cue.delivery ? clock(cue.delivery.start) : String(i + 1)), text);
}

/** @param {File} file */
async function transcribe(file) {
  const signal = transcribing.start();
  keep(file);
  fill(byId("audio-note"), `Transcribing ${file.name}…`);
  try {
    cues = await call("laugh/transcribe", await toUpload(file), { signal });
  } finally {
    if (transcribing.isLatest(signal)) fill(byId("audio-note"), file.name);
  }
  fill(byId("audio-note"), `${file.name} · ${count(cues.length, "line")}`);
  fill(byId("transcript"), ...cues.map(cueRow));
  byId("transcript-box").hidden = false;
  const inTime = find("in-time", HTMLInputElement);
  inTime.disabled = !cues.every((cue) => cue.delivery); // some transcribers give no times
  inTime.checked &&= !inTime.disabled;
}

/**
 * Offers a recording back before anything can fail, so that a take is never lost.
 * @param {File} file
 */
function keep(file) {
  recording = file;
  cues = [];
  offerFile(find("take-save", HTMLAnchorElement), file);
  byId("take").hidden = false;
  byId("transcript-box").hidden = true;
}

async function recordAndTranscribe() {
  const control = find("record", HTMLButtonElement);
  stopRecording = () => {}; // a second press must not ask for the microphone again
  let timer = 0;
  let file;
  try {
    const running = await record();
    const started = performance.now();
    const tick = () => fill(control, `■ Stop recording ${clock((performance.now() - started) / 1000)}`);
    stopRecording = running.stop;
    control.classList.add("recording");
    tick();
    timer = setInterval(tick, 250);
    file = await running.file;
  } finally {
    clearInterval(timer);
    stopRecording = undefined;
    control.classList.remove("recording");
    fill(control, "Record");
  }
  await transcribe(file);
}

/** @param {() => void} showTab */
export function setUpTake(showTab) {
  /** @param {File | undefined} file */
  const receive = (file) => {
    showTab();
    if (file) reporting(byId("audio-error"), () => transcribe(file));
  };
  acceptFiles(byId("laugh"), find("audio-file", HTMLInputElement), receive);
  byId("take-retry").addEventListener("click", () => receive(recording));
  byId("record").addEventListener("click", () => {
    if (stopRecording) stopRecording();
    else reporting(byId("audio-error"), recordAndTranscribe);
  });
}
