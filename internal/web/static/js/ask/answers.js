// The answers, whose bars move from where they last stood.

import { byId, fill, h, prefersStillness } from "../dom.js";
import { badge, bars, inOrder } from "../figures.js";
import { percent } from "../format.js";
import { notice } from "../notice.js";

/** @type {Api.Answer[]} */
let previous = [];

/**
 * @param {Api.Answer} answer
 * @param {number} i
 */
function answerBlock(answer, i) {
  const heading = h("h2", {}, answer.question);
  if (answer.error) return h("article", { class: "answer" }, heading, notice("bad", answer.error));
  /** @param {string} label */
  const before = (label) => previous[i]?.outcomes.find((outcome) => outcome.label === label)?.probability ?? 0;
  return h(
    "article",
    { class: answer.sure ? "answer" : "answer unsure" },
    h("header", {}, heading, h("small", {}, `confidence ${percent(answer.confidence)}`), badge(answer)),
    bars(inOrder(answer), answer.outcomes[answer.best], prefersStillness() ? undefined : before),
    answer.advice && h("small", {}, answer.advice),
  );
}

/** @param {Api.Answer[]} answers */
export function showAnswers(answers) {
  fill(byId("answers"), ...answers.map(answerBlock));
  previous = answers;
}
