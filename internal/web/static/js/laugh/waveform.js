// The recording's waveform, marked with each line's reaction.

import { fill, find, svg } from "../dom.js";
import { face } from "./faces.js";

const WIDTH = 1000;
const BARS = 180;
const MIDDLE = 68;
const REACH = 32;
const SAMPLE_RATE = 8000; // plenty for a picture, and it keeps a long recording small

export class Waveform {
  #element = find("waveform", SVGSVGElement);
  #playhead = svg("line", { class: "playhead", y1: MIDDLE - REACH, y2: MIDDLE + REACH });
  #bars;
  #seconds;

  /** @param {AudioBuffer} sound */
  constructor(sound) {
    this.#seconds = sound.duration;
    const samples = sound.getChannelData(0);
    const each = samples.length / BARS;
    const peaks = Array.from({ length: BARS }, (_, i) =>
      samples.subarray(i * each, (i + 1) * each).reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0),
    );
    const loudest = Math.max(...peaks) || 1;
    this.#bars = peaks.map((peak, i) => {
      const x = ((i + 0.5) / BARS) * WIDTH;
      const height = (peak / loudest) * REACH + 0.5;
      return svg("line", { x1: x, x2: x, y1: MIDDLE - height, y2: MIDDLE + height });
    });
    fill(this.#element, ...this.#bars, this.#playhead);
    this.#element.classList.remove("absent");
  }

  /** @param {Blob} recording */
  static async decode(recording) {
    return new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await recording.arrayBuffer());
  }

  static hide() {
    find("waveform", SVGSVGElement).classList.add("absent");
  }

  /** @param {Api.Line} line */
  mark({ delivery, reaction }) {
    if (!delivery) return;
    const from = delivery.start / this.#seconds;
    const to = delivery.end / this.#seconds;
    for (const bar of this.#bars.slice(Math.floor(from * BARS), Math.ceil(to * BARS))) bar.dataset.reaction = reaction;
    const x = Math.min(Math.max(((from + to) / 2) * WIDTH, 14), WIDTH - 14);
    this.#element.append(svg("g", { transform: `translate(${x} 16) scale(0.85)` }, face(reaction)));
  }

  /** @param {number} seconds */
  moveTo(seconds) {
    this.#playhead.setAttribute("transform", `translate(${Math.min(seconds / this.#seconds, 1) * WIDTH} 0)`);
  }
}
