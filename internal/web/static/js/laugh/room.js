// The 200 seats, in a fan around the stage. Each group of the audience has a wedge.

import { byId, fill, find, h, prefersStillness, svg } from "../dom.js";
import { express, face, faceIcon, REACTIONS } from "./faces.js";

const ROWS = [18, 20, 22, 24, 26, 28, 30, 32];
const SPREAD = 1.86; // radians
const FRONT_RADIUS = 340;
const ROW_GAP = 38;
const CENTRE = { x: 520, y: 660 };
const NAME_RADIUS = 636;
const NAME_ROOM = 150; // characters that fit around the back of the room
const RIPPLE_MS = 35; // from one row to the next

/** @type {{face: SVGGElement, angle: number, row: number}[]} from left to right */
let seats = [];

/**
 * @param {number} angle
 * @param {number} radius
 */
const at = (angle, radius) =>
  `translate(${CENTRE.x + radius * Math.sin(angle)} ${CENTRE.y - radius * Math.cos(angle)})`;

/**
 * Seats an audience of equal groups, with no reaction yet.
 * @param {Api.Group[]} audience
 */
export function seatAudience(audience) {
  seats = ROWS.flatMap((size, row) =>
    Array.from({ length: size }, (_, i) => ({ face: face("none"), angle: ((i + 0.5) / size - 0.5) * SPREAD, row })),
  ).sort((a, b) => a.angle - b.angle);
  const longest = Math.floor(NAME_ROOM / audience.length);
  const names = audience.map(({ name }, i) => {
    const angle = ((i + 0.5) / audience.length - 0.5) * SPREAD;
    const transform = `${at(angle, NAME_RADIUS)} rotate(${(angle * 180) / Math.PI})`;
    return svg("text", { transform }, name.length > longest ? `${name.slice(0, longest - 1)}…` : name);
  });
  const placed = seats.map((seat) =>
    svg("g", { transform: at(seat.angle, FRONT_RADIUS + seat.row * ROW_GAP) }, seat.face),
  );
  const room = find("room", SVGSVGElement);
  fill(room, ...names, ...placed);
  room.ariaLabel = "200 people, waiting";
  showLegend();
}

/** @param {Api.Seats} [counts] */
function showLegend(counts) {
  const entries = REACTIONS.map((name) =>
    h("li", {}, faceIcon(name), name, counts && h("b", {}, String(counts[name]))),
  );
  fill(byId("legend"), ...entries);
}

/**
 * Scatters a group's reactions over its seats, the same way each time that a line is shown.
 * @param {Api.Seats} counts
 * @param {number} seed
 */
function scatter(counts, seed) {
  return REACTIONS.flatMap((reaction) => Array.from({ length: counts[reaction] }, () => reaction))
    .map((reaction, i) => ({ reaction, order: (Math.sin(seed * 12.9898 + i * 78.233) * 43758.5453) % 1 }))
    .sort((a, b) => a.order - b.order)
    .map(({ reaction }) => reaction);
}

/** @param {Api.Line} line */
export function react(line) {
  const reactions = line.groups.flatMap((counts, group) => scatter(counts, line.number * 31 + group));
  const moving = !prefersStillness();
  seats.forEach((seat, i) => {
    const reaction = reactions[i] ?? "none";
    const delay = seat.row * RIPPLE_MS + (i % 5) * 20;
    seat.face.style.setProperty("--delay", `${delay}ms`);
    express(seat.face, reaction);
    if (moving && (reaction === "laugh" || reaction === "applause" || reaction === "gasp")) {
      seat.face.animate({ translate: ["0 0", "0 -6px", "0 0"] }, { duration: 380, delay, easing: "ease-out" });
    }
  });
  const present = REACTIONS.filter((name) => line.seats[name] > 0);
  find("room", SVGSVGElement).ariaLabel = present.map((name) => `${line.seats[name]} ${name}`).join(", ");
  showLegend(line.seats);
}
