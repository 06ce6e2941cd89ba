// Laugh Track: the form that puts a speech before the room.

import { call, Task } from "../api.js";
import { button, byId, fill, find, onSubmit, swap } from "../dom.js";
import { notice, reporting } from "../notice.js";
import { tabs } from "../tabs.js";
import { readingPace, recordingPace } from "./pace.js";
import { seatAudience } from "./room.js";
import { perform } from "./show.js";
import { currentTake, setUpTake } from "./take.js";
import { Waveform } from "./waveform.js";

const performing = new Task();

/** @type {Api.Group[]} */
let mixedCrowd = [];
let hurried = false;

export async function loadExamples() {
  if (mixedCrowd.length > 0) return;
  const { examples, audience } = await call("laugh/examples", {});
  mixedCrowd = audience;
  seatAudience(audience);
  for (const { title, script, occasion } of examples) {
    const choose = () => {
      find("script", HTMLTextAreaElement).value = script;
      find("occasion", HTMLInputElement).value = occasion;
    };
    byId("speeches").append(button({}, choose, title));
  }
}

/** @param {File} recording */
async function paceOf(recording) {
  if (!find("in-time", HTMLInputElement).checked) return readingPace();
  const sound = await Waveform.decode(recording).catch(() => {
    throw new Error("this browser cannot play the recording; turn off playing in time, or save it as MP3");
  });
  return recordingPace(recording, new Waveform(sound), (error) =>
    fill(byId("laugh-error"), notice("bad", error.message)),
  );
}

/** @param {AbortSignal} signal */
async function play(signal) {
  const names = find("audience", HTMLInputElement).value.split(",");
  const audience = names.map((name) => ({ name: name.trim() })).filter(({ name }) => name);
  /** @type {Api.Speech} */
  const speech = { occasion: find("occasion", HTMLInputElement).value, audience };
  let pace = readingPace();
  Waveform.hide();
  if (byId("audio-panel").hidden) {
    speech.script = find("script", HTMLTextAreaElement).value;
    if (!speech.script.trim()) throw new Error("there is no speech yet; paste one, or pick an example");
  } else {
    const { recording, cues } = currentTake();
    speech.cues = cues;
    speech.files = [recording.name];
    pace = await paceOf(recording);
  }
  seatAudience(audience.length > 0 ? audience : mixedCrowd);
  byId("theatre").scrollIntoView({ block: "nearest" });
  await perform(speech, pace, { signal, hurried: () => hurried });
}

export function setUpLaugh() {
  const select = tabs(byId("laugh-tabs"), (id) => {
    byId("text-panel").hidden = id !== "text-tab";
    byId("audio-panel").hidden = id !== "audio-tab";
  });
  setUpTake(() => select("audio-tab"));
  const [start, stop, skip] = [byId("play"), byId("laugh-stop"), byId("skip")];
  stop.addEventListener("click", () => performing.stop());
  skip.addEventListener("click", () => {
    hurried = true;
    swap(skip, stop);
  });
  onSubmit("laugh-form", async () => {
    if (start.hidden) return;
    hurried = false;
    swap(start, stop);
    skip.hidden = false;
    await reporting(byId("laugh-error"), () => play(performing.start()));
    swap(skip, start);
    swap(stop, start);
    byId("laugh-error").firstElementChild?.scrollIntoView({ block: "nearest" });
  });
}
