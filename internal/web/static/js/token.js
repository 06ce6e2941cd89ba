// This run's token. It arrives in the link's fragment, and is kept so that a reload or a second tab works.

import { recall, remember } from "./storage.js";

const KEY = "sayso-token";

/**
 * Keeps the token of a link, and reports whether there was one.
 * @param {string} link
 */
export function takeToken(link) {
  const token = /#token=(\w+)/.exec(link)?.[1];
  if (token) remember(KEY, token);
  return Boolean(token);
}

export const currentToken = () => recall(KEY) ?? "";
