// A reliability plot: how often answers were right, against how likely they were said to be.

import { h, svg } from "../dom.js";
import { count, percent } from "../format.js";

const TICKS = [0, 0.5, 1];

/** @param {number} share */
const x = (share) => 52 + share * 190;
/** @param {number} share */
const y = (share) => 182 - share * 168;

function axes() {
  return [
    ...TICKS.flatMap((tick) => [
      svg("line", { class: "grid", x1: x(0), x2: x(1), y1: y(tick), y2: y(tick) }),
      svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: y(0), y2: y(1) }),
      svg("text", { x: x(0) - 20, y: y(tick) + 4 }, percent(tick)),
      svg("text", { x: x(tick), y: y(0) + 16 }, percent(tick)),
    ]),
    svg("line", { class: "ideal", x1: x(0), y1: y(0), x2: x(1), y2: y(1) }),
    svg("text", { x: x(0.5), y: y(0) + 32 }, "stated probability"),
    svg("text", { transform: `translate(10 ${y(0.5)}) rotate(-90)` }, "share right"),
  ];
}

/** @param {Api.Bin} bin */
const describe = (bin) => `said ${percent(bin.stated)}, right ${percent(bin.observed)} on ${count(bin.count, "label")}`;

/**
 * @param {string} title
 * @param {Api.Report} report
 */
export function reliabilityPlot(title, report) {
  const bins = report.bins.filter((bin) => bin.count > 0);
  const dots = bins.map((bin) => {
    const r = 3.5 + 7 * Math.sqrt(bin.count / report.count);
    return svg("circle", { cx: x(bin.stated), cy: y(bin.observed), r }, svg("title", {}, describe(bin)));
  });
  const gaps = bins.map(({ stated, observed }) =>
    svg("line", { class: "gap", x1: x(stated), x2: x(stated), y1: y(stated), y2: y(observed) }),
  );
  const figures = `${percent(report.accuracy)} right on ${count(report.count, "label")} · ECE ${report.ece.toFixed(3)}`;
  return h(
    "figure",
    { class: "plot" },
    h("figcaption", {}, h("span", { title }, title), h("small", {}, figures)),
    svg(
      "svg",
      { viewBox: "0 0 262 220", role: "img", "aria-label": bins.map(describe).join("; ") },
      ...axes(),
      ...gaps,
      ...dots,
    ),
  );
}
