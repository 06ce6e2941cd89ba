// A face for each reaction, so that colour is never the only signal.

import { svg } from "../dom.js";

/** @type {Api.Reaction[]} */
export const REACTIONS = ["laugh", "chuckle", "moved", "groan", "gasp", "applause", "silence"];

const OPEN_EYES = "M-5-5v2M5-5v2";
const HAPPY_EYES = "M-8-3q3-5 6 0M2-3q3-5 6 0";

/** @type {Record<Api.Reaction | "none", {lines: string, solid?: string}>} paths inside a head of radius 15 */
const FEATURES = {
  none: { lines: OPEN_EYES },
  laugh: { lines: HAPPY_EYES, solid: "M-8 1.5h16a8 8.5 0 0 1-16 0z" },
  chuckle: { lines: `${OPEN_EYES}M-6 4q6 6 12 0` },
  moved: { lines: "", solid: "M0 9C-14 0-6-11 0-3.5C6-11 14 0 0 9z" },
  groan: { lines: "M-8-6l4 2.5-4 2.5M8-6l-4 2.5 4 2.5M-6 8q6-6 12 0" },
  gasp: { lines: "M-5-6v2M5-6v2", solid: "M0 1a4 5 0 0 1 0 10a4 5 0 0 1 0-10z" },
  applause: { lines: "", solid: "M0-10l2.9 6.2 6.8.8-5 4.6 1.3 6.7-6-3.3-6 3.3 1.3-6.7-5-4.6 6.8-.8z" },
  silence: { lines: `${OPEN_EYES}M-5 6h10` },
};

/** @param {Api.Reaction | "none"} reaction */
export function face(reaction) {
  const parts = [
    svg("circle", { class: "head", r: 15 }),
    svg("path", { class: "features" }),
    svg("path", { class: "solid" }),
  ];
  const element = svg("g", { class: "face" }, ...parts);
  express(element, reaction);
  return element;
}

/**
 * @param {SVGGElement} element a face
 * @param {Api.Reaction | "none"} reaction
 */
export function express(element, reaction) {
  element.dataset.reaction = reaction;
  element.querySelector(".features")?.setAttribute("d", FEATURES[reaction].lines);
  element.querySelector(".solid")?.setAttribute("d", FEATURES[reaction].solid ?? "");
}

/** @param {Api.Reaction} reaction */
export function faceIcon(reaction) {
  return svg("svg", { class: "face-icon", viewBox: "-15 -15 30 30", "aria-hidden": "true" }, face(reaction));
}
