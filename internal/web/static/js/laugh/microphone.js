// Records from the microphone.

const BITS_A_SECOND = 48000; // clear speech, and an hour stays under the upload limit

/** @param {unknown} error */
function explain(error) {
  const name = error instanceof DOMException ? error.name : "";
  if (name === "NotAllowedError") return "the microphone is blocked; allow it in the address bar, and try again";
  if (name === "NotFoundError") return "no microphone was found; plug one in, or drop a recording here";
  return "the microphone cannot be opened; close whatever else uses it, or drop a recording here";
}

/**
 * Starts recording. The file is ready once stop is called, or the microphone goes away.
 * @returns {Promise<{stop: () => void, file: Promise<File>}>}
 */
export async function record() {
  if (!navigator.mediaDevices) {
    throw new Error("browsers allow the microphone only on localhost; open the page there, or drop a recording here");
  }
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw new Error(explain(error));
  });
  const webm = MediaRecorder.isTypeSupported("audio/webm");
  const mimeType = webm ? "audio/webm" : "audio/mp4";
  const recorder = new MediaRecorder(stream, { mimeType, audioBitsPerSecond: BITS_A_SECOND });
  /** @type {Promise<File>} */
  const file = new Promise((resolve) => {
    recorder.addEventListener("dataavailable", ({ data }) => {
      for (const track of stream.getTracks()) track.stop();
      resolve(new File([data], webm ? "recording.webm" : "recording.m4a", { type: mimeType }));
    });
  });
  recorder.start();
  return { stop: () => recorder.stop(), file };
}
