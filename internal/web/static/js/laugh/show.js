// One performance: lines arrive as fast as the model judges them, and are shown at a pace that people can follow.

import { call } from "../api.js";
import { byId } from "../dom.js";
import { announce, clearResults, listLine, showVerdict, spotlight } from "./results.js";

const TICK_MS = 40;

/**
 * @param {Api.Speech} speech
 * @param {import("./pace.js").Pace} pace
 * @param {{signal: AbortSignal, hurried: () => boolean}} controls
 */
export async function perform(speech, pace, { signal, hurried }) {
  /** @type {Api.Line[]} */
  const waiting = [];
  let total = 0;
  let shown = 0;
  let settled = false;
  const verdict = call("laugh/play", speech, {
    signal,
    progress(played) {
      waiting.push(played.line);
      total = played.total;
    },
  });
  const settle = () => {
    settled = true;
  };
  verdict.then(settle, settle);

  clearResults();
  announce("The room is settling…");
  byId("theatre").classList.add("waiting");
  try {
    while (!settled || waiting.length > 0) {
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
      signal.throwIfAborted();
      if (waiting.length === 0) pace.starved();
      const due = hurried() ? waiting.length : Number(waiting.length > 0 && pace.due(waiting[0]));
      const lines = waiting.splice(0, due);
      for (const line of lines) {
        listLine(line, total);
        pace.shown(line);
      }
      const last = lines.at(-1);
      if (!last) continue;
      shown = last.number;
      byId("theatre").classList.remove("waiting");
      spotlight(last, total);
    }
    const result = await verdict;
    while (!hurried() && !signal.aborted && !pace.due(undefined)) {
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    }
    showVerdict(result);
  } finally {
    pace.end();
    byId("theatre").classList.remove("waiting");
    if (shown === 0) announce("The room is still waiting.");
  }
}
