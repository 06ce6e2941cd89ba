// Numbers and names as people read them.

/** @param {number} share from 0 to 1 */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} n */
export const digits = (n) => n.toLocaleString("en");

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${digits(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * An unknown cost is never shown as zero.
 * @param {Api.Cost} cost
 */
export function dollars({ usd, cost_unknown }) {
  const amount = `$${usd.toFixed(usd > 0 && usd < 0.1 ? 6 : 2)}`;
  if (!cost_unknown) return amount;
  return usd > 0 ? `at least ${amount}` : "cost unknown";
}

/** @type {Record<string, string>} */
const PROVIDERS = {
  local: "Built-in",
  typesafe: "TypeSafe",
  vercel: "Vercel AI Gateway",
  openrouter: "OpenRouter",
  custom: "Your own server",
  replay: "Tape",
};

/** @param {string} provider */
export const providerName = (provider) => PROVIDERS[provider] ?? provider;
