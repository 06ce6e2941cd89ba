// Bars, badges, big numbers and tables, which several pages draw.

import { h } from "./dom.js";
import { percent } from "./format.js";

/**
 * @param {number} share from 0 to 1
 * @param {number} [from] the share that the bar moves from
 */
export function track(share, from = share) {
  const bar = h("span", { class: "fill" });
  bar.style.setProperty("--share", String(share));
  if (from !== share) {
    bar.animate({ width: [percent(from), `${share * 100}%`] }, { duration: 450, easing: "ease-out" });
  }
  return h("span", { class: "track" }, bar);
}

/**
 * @param {Api.Outcome[]} outcomes
 * @param {Api.Outcome | undefined} best
 * @param {(label: string) => number} [before] the probability that each bar moves from
 */
export function bars(outcomes, best, before) {
  const rows = outcomes.map((outcome) =>
    h(
      "li",
      { class: outcome === best && "best" },
      h("span", {}, outcome.label),
      track(outcome.probability, before?.(outcome.label)),
      h("span", { class: "share" }, percent(outcome.probability)),
    ),
  );
  return h("ul", { class: "bars" }, ...rows);
}

/**
 * A choice is ranked. A scale keeps its order, which is its meaning.
 * @param {Api.Answer} answer
 */
export function inOrder({ type, outcomes }) {
  return type === "choice" ? outcomes.toSorted((a, b) => b.probability - a.probability) : outcomes;
}

/** @param {Api.Answer} answer */
export function badge(answer) {
  if (answer.error) return h("span", { class: "badge failed", title: answer.error }, "✕ failed");
  const label = answer.outcomes[answer.best]?.label;
  return answer.sure
    ? h("span", { class: "badge sure" }, `✓ ${label}`)
    : h("span", { class: "badge unsure" }, `${label}? unsure`);
}

/**
 * @param {string} value
 * @param {string} name
 * @param {string} detail
 */
export function figure(value, name, detail) {
  return h("div", { class: "figure" }, h("b", {}, value), h("span", {}, name), h("small", {}, detail));
}

/**
 * @param {{name: string, kind?: "number" | "words"}[]} columns
 * @param {import("./dom.js").Child[][]} rows
 */
export function table(columns, rows) {
  const head = h("tr", {}, ...columns.map(({ name, kind }) => h("th", { scope: "col", class: kind }, name)));
  const body = rows.map((row) => h("tr", {}, ...columns.map(({ kind }, i) => h("td", { class: kind }, row[i]))));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, ...body));
}
