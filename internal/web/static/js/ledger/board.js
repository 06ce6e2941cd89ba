// The dashboard: totals, the gate's actions, reliability and the latest decisions.

import { byId, fill, h } from "../dom.js";
import { figure, table } from "../figures.js";
import { count, digits, dollars, duration, percent } from "../format.js";
import { reliabilityPlot } from "./plot.js";

const QUESTIONS_PLOTTED = 3;
const FEWEST_LABELS = 10; // for a question to have its own plot

/** @type {Api.Action[]} */
const ACTIONS = ["act", "hold", "escalate"];

/** @param {number | null} ms */
const latency = (ms) => (ms === null ? "–" : duration(ms));
/** @param {Api.Activity} activity */
const cost = (activity) => dollars({ usd: activity.known_cost, cost_unknown: activity.cost_unknown > 0 });
/** @param {string} text */
const empty = (text) => h("p", { class: "empty" }, text);
/** @param {string} tool */
export const toolName = (tool) => tool || "(library)";
/** @param {string} time */
export const when = (time) =>
  new Date(time).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** @param {Api.Summary} summary */
function showTiles(summary) {
  const { graded, chain } = summary;
  const labels = graded
    ? `${count(graded.count, "label")} · ${percent(graded.low)} to ${percent(graded.high)}`
    : "no labels yet";
  const tiles = [
    figure(
      digits(summary.decisions),
      "Decisions",
      `${digits(summary.cached)} cached · ${digits(summary.failed)} failed`,
    ),
    figure(graded ? percent(graded.accuracy) : "–", "Right", labels),
    figure(latency(summary.p50_ms), "Median time", `95% within ${latency(summary.p95_ms)}`),
    figure(cost(summary).replace("cost ", ""), "Cost", count(summary.tokens, "token")),
    figure(chain.intact ? "Intact" : "Broken", "Hash chain", `${count(chain.records, "record")} checked`),
  ];
  fill(byId("tiles"), ...tiles.map((tile) => h("div", { class: "card" }, tile)));
}

/** @param {Api.Summary} summary */
function showGate(summary) {
  if (summary.decisions === 0) {
    fill(byId("gate-actions"), empty("Nothing has been decided yet. Ask something, and come back."));
    return fill(byId("tools"));
  }
  const parts = ACTIONS.filter((action) => summary[action] > 0).map((action) => {
    const part = h("span", { class: action });
    part.style.setProperty("--count", String(summary[action]));
    return part;
  });
  const shares = ACTIONS.map((action) =>
    h("span", { class: `badge ${action}` }, `${action} ${percent(summary[action] / summary.decisions)}`),
  );
  fill(byId("gate-actions"), h("div", { class: "split" }, ...parts), h("div", { class: "row" }, ...shares));
  const numbers = ["Count", "Act", "Hold", "Escalate", "Median", "Right"].map((name) => ({
    name,
    kind: /** @type {const} */ ("number"),
  }));
  const rows = summary.tools.map((tool) => [
    toolName(tool.tool),
    ...[tool.decisions, tool.act, tool.hold, tool.escalate].map(digits),
    latency(tool.p50_ms),
    tool.graded ? percent(tool.graded.accuracy) : "–",
  ]);
  fill(byId("tools"), table([{ name: "Tool" }, ...numbers], rows));
}

/** @param {Api.Grades} grades */
function showPlots(grades) {
  if (grades.count === 0) {
    return fill(
      byId("plots"),
      empty("Label some decisions, and this shows whether 80% really means right 8 times in 10."),
    );
  }
  const groups = grades.groups.filter((group) => group.count >= FEWEST_LABELS).slice(0, QUESTIONS_PLOTTED);
  fill(
    byId("plots"),
    groups[0]?.count !== grades.count && reliabilityPlot("All questions", grades),
    ...groups.map((group) => reliabilityPlot(`${group.question} (${group.model})`, group)),
    h("small", {}, "On the dashed line, a probability means what it says. Below it, the model is too sure."),
  );
}

/** @param {Api.Decision[]} recent */
function showRecent(recent) {
  const rows = recent.map(({ id, time, tool, action, answer, siblings }) => [
    h("span", {}, answer.question || "(no question)", siblings > 0 && h("small", {}, ` and ${siblings} more`)),
    answer.error ?? answer.outcomes[answer.best]?.label,
    answer.outcomes.length > 0 && percent(answer.confidence),
    h("span", { class: `badge ${action}` }, action),
    toolName(tool),
    when(time),
    h("code", {}, id),
  ]);
  /** @type {Parameters<typeof table>[0]} */
  const columns = [
    { name: "Question", kind: "words" },
    { name: "Answer" },
    { name: "Confidence", kind: "number" },
    { name: "Gate" },
    { name: "Tool" },
    { name: "When", kind: "number" },
    { name: "Id", kind: "number" },
  ];
  fill(byId("recent"), rows.length > 0 ? table(columns, rows) : empty("None yet."));
}

/** @param {Api.Dashboard} dashboard */
export function showBoard({ summary, grades, recent }) {
  showTiles(summary);
  showGate(summary);
  showPlots(grades);
  showRecent(recent);
}
