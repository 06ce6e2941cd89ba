// When each line is shown: after the last has been read, or when the recording reaches it.

/**
 * @typedef {object} Pace
 * @property {(next: Api.Line | undefined) => boolean} due whether it is time for the next line, or, with none left, for the scores
 * @property {() => void} starved the next line has not been judged yet
 * @property {(line: Api.Line) => void} shown
 * @property {() => void} end
 */

const BEAT_MS = 900;
const MS_A_WORD = 45;
const LONGEST_MS = 2600;

/** @returns {Pace} */
export function readingPace() {
  let until = 0;
  return {
    due: () => performance.now() >= until,
    starved() {},
    shown(line) {
      until = performance.now() + Math.min(BEAT_MS + line.text.split(" ").length * MS_A_WORD, LONGEST_MS);
    },
    end() {},
  };
}

/**
 * The recording waits whenever the model falls behind it.
 * @param {Blob} recording
 * @param {import("./waveform.js").Waveform} waveform
 * @param {(error: Error) => void} failed
 * @returns {Pace}
 */
export function recordingPace(recording, waveform, failed) {
  const audio = new Audio(URL.createObjectURL(recording));
  let spokenUntil = 0;
  let broken = false;
  /** @param {DOMException} error */
  const refused = (error) => {
    if (error.name === "AbortError" || broken) return; // paused before it began
    broken = true;
    failed(new Error("this browser would not play the recording; allow sound for this page, or save it as MP3"));
  };
  return {
    due(next) {
      if (audio.paused && !audio.ended && !broken) audio.play().catch(refused);
      waveform.moveTo(audio.currentTime);
      return broken || audio.ended || audio.currentTime >= (next?.delivery?.start ?? spokenUntil);
    },
    starved() {
      waveform.moveTo(audio.currentTime);
      if (audio.currentTime >= spokenUntil) audio.pause();
    },
    shown(line) {
      spokenUntil = line.delivery?.end ?? spokenUntil;
      waveform.mark(line);
    },
    end() {
      audio.pause();
      URL.revokeObjectURL(audio.src);
    },
  };
}
