// The on-screen keyboard, which lights each key that the model presses.

import { byId, fill, h } from "../dom.js";

const ROWS = [
  [..."1234567890-"],
  [..."qwertyuiop", "BACKSPACE"],
  [..."asdfghjkl'", "RETURN"],
  [..."zxcvbnm,.!?"],
  ["SPACE", "SEND"],
];
const WORD = "word:";
const STROKE_MS = 70;
const BEHIND = 12; // with more strokes waiting than this, the lights hurry

/** @type {Record<string, string>} */
const CAPS = { BACKSPACE: "⌫", RETURN: "↵", SPACE: "space", SEND: "send" };

/** @type {Map<string, HTMLElement>} */
const keys = new Map();
/** @type {string[]} */
let strokes = [];
let timer = 0;

export function drawKeyboard() {
  for (const key of ROWS.flat())
    keys.set(key, h("kbd", { "data-key": key, class: key in CAPS && "named" }, CAPS[key] ?? key));
  fill(byId("keyboard"), ...ROWS.map((row) => h("div", {}, ...row.map((key) => keys.get(key)))));
}

export function clearKeyboard() {
  strokes = [];
  for (const key of keys.values()) key.classList.remove("used", "pressed");
}

/**
 * The last key stays lit until the next reply.
 * @param {string} key one character, a key's name, or whole words, which are spelt out
 */
export function press(key) {
  const spelt = key.startsWith(WORD) ? [...key.slice(WORD.length)] : [key];
  strokes.push(...spelt.map((stroke) => (stroke === " " ? "SPACE" : stroke)));
  if (!timer) strike();
}

function strike() {
  const stroke = strokes.shift();
  timer = stroke ? setTimeout(strike, strokes.length > BEHIND ? STROKE_MS / 4 : STROKE_MS) : 0;
  if (!stroke) return;
  for (const key of keys.values()) key.classList.remove("pressed");
  (keys.get(stroke) ?? keys.get(stroke.toLowerCase()))?.classList.add("used", "pressed");
}

/**
 * Returns a key as a person would name it.
 * @param {string} key
 */
export const keyName = (key) => (key.startsWith(WORD) ? key.slice(WORD.length) : key);
