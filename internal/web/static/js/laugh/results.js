// The line on the stage, the list of lines, and the scores.

import { button, byId, fill, h } from "../dom.js";
import { figure, track } from "../figures.js";
import { count } from "../format.js";
import { faceIcon } from "./faces.js";
import { react } from "./room.js";

/**
 * @param {string} text
 * @param {string} [cue]
 */
export function announce(text, cue = "") {
  fill(byId("stage-cue"), cue);
  fill(byId("stage-line"), text);
}

/**
 * @param {Api.Line} line
 * @param {number} total
 */
export function spotlight(line, total) {
  announce(`“${line.text}”`, `Line ${line.number} of ${total} · ${line.kind} · landed ${line.landed}`);
  react(line);
  for (const row of byId("laugh").querySelectorAll(".line")) {
    row.ariaCurrent = row.getAttribute("data-number") === String(line.number) ? "true" : null;
  }
}

/**
 * @param {Api.Line} line
 * @param {number} total
 */
function lineRow(line, total) {
  const pace = line.delivery ? ` · ${line.delivery.words_per_minute} words/min` : "";
  const replay = () => {
    spotlight(line, total);
    byId("theatre").scrollIntoView({ block: "nearest" });
  };
  const row = button(
    { class: "line", "data-number": line.number },
    replay,
    faceIcon(line.reaction),
    h(
      "span",
      {},
      line.text,
      h("small", {}, `Line ${line.number} · ${line.kind} · ${line.reaction} ×${line.seats[line.reaction]}${pace}`),
    ),
    track(line.landed / 100),
    h("b", { class: "number" }, String(line.landed)),
  );
  return h("li", {}, row);
}

export function clearResults() {
  fill(byId("lines"));
  byId("lines-card").hidden = true;
  byId("verdict").hidden = true;
}

/**
 * @param {Api.Line} line
 * @param {number} total
 */
export function listLine(line, total) {
  byId("lines-card").hidden = false;
  byId("lines").append(lineRow(line, total));
}

/** @param {Api.Verdict} verdict */
export function showVerdict({ lines, landed, jokes, sincere, rework, byline }) {
  fill(
    byId("scores"),
    figure(String(landed), "Landed", "out of 100"),
    figure(jokes.lines ? String(jokes.score) : "–", "Laughs", count(jokes.lines, "joke")),
    figure(sincere.lines ? String(sincere.score) : "–", "Warmth", count(sincere.lines, "sincere line")),
  );
  const weakest = rework.flatMap(({ number }) => lines[number - 1] ?? []);
  fill(byId("rework"), ...weakest.map((line) => lineRow(line, lines.length)));
  fill(byId("laugh-byline"), byline);
  byId("verdict").hidden = false;
}
