// Calls the server. A reply is lines of JSON: progress, and then the result or an error.

import { currentToken } from "./token.js";

export class CallError extends Error {
  /**
   * @param {Api.Failure} failure
   * @param {number} status the HTTP status, or 0 if the server was not reached
   */
  constructor(failure, status) {
    super(failure.message);
    this.model = Boolean(failure.model);
    this.status = status;
  }
}

/** Sends "start" and "end" around every call that does work, and "locked" when the token is refused. */
export const calls = new EventTarget();

/**
 * @template {keyof Api.Calls} Name
 * @param {Name} name
 * @param {Api.Calls[Name]["input"]} input
 * @param {{signal?: AbortSignal, progress?: (progress: Api.Calls[Name]["progress"]) => void}} [options]
 * @returns {Promise<Api.Calls[Name]["result"]>}
 */
export async function call(name, input, { signal, progress } = {}) {
  const working = name !== "status";
  if (working) calls.dispatchEvent(new Event("start"));
  try {
    const response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${currentToken()}`, "Content-Type": "application/json" },
      body: JSON.stringify(input),
      signal,
    }).catch(lost);
    if (response.status === 401) calls.dispatchEvent(new Event("locked"));
    if (response.headers.get("Content-Type") !== "application/x-ndjson") {
      throw new CallError({ message: await response.text() }, response.status);
    }
    for await (const text of linesOf(response)) {
      /** @type {Api.ReplyLine<Api.Calls[Name]>} */
      const line = JSON.parse(text);
      signal?.throwIfAborted();
      if (line.error) throw new CallError(line.error, response.status);
      if (line.result) return line.result;
      if (line.progress) progress?.(line.progress);
    }
    return lost();
  } finally {
    if (working) calls.dispatchEvent(new Event("end"));
  }
}

/** @param {Response} response */
async function* linesOf(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { value } = await reader.read().catch(lost);
    if (value === undefined) return;
    const [first = "", ...others] = value.split("\n");
    unfinished += first;
    for (const next of others) {
      yield unfinished;
      unfinished = next;
    }
  }
}

/**
 * @param {unknown} [cause]
 * @returns {never}
 */
function lost(cause) {
  if (wasStopped(cause)) throw cause;
  throw new CallError({ message: "sayso is no longer answering; run sayso ui again, and open its new link" }, 0);
}

/** @param {unknown} error */
export const wasStopped = (error) => error instanceof DOMException && error.name === "AbortError";

/** Work of which only the latest should run. */
export class Task {
  #running = new AbortController();

  /** Stops the last run, and returns the signal of a new one. */
  start() {
    this.stop();
    this.#running = new AbortController();
    return this.#running.signal;
  }

  stop() {
    this.#running.abort();
  }

  /** @param {AbortSignal} signal */
  isLatest(signal) {
    return this.#running.signal === signal;
  }
}
