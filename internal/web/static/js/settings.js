// Settings: which model answers, keys, and whether text is kept.

import { call } from "./api.js";
import { button, byId, fill, find, h, onSubmit } from "./dom.js";
import { digits, providerName } from "./format.js";
import { notice, reporting } from "./notice.js";

/** @param {Api.Offer} offer */
const takesKey = (offer) => offer.provider !== "local" && offer.provider !== "replay";

/** @param {Api.Offer} offer */
const lacksKey = (offer) => takesKey(offer) && offer.provider !== "custom" && !offer.variable && !offer.saved_in;

/** @param {Api.Offer} offer */
function describe(offer) {
  if (offer.problem) return offer.problem;
  if (!takesKey(offer)) {
    const download = offer.download_mb ? ` Downloads ${digits(offer.download_mb)} MB on first use.` : "";
    return `Runs on this machine. No key, no cost, and no text is sent.${download}`;
  }
  const sends = `Sends text to ${new URL(offer.endpoint).host}.`;
  if (offer.variable)
    return `${sends} The key comes from ${offer.variable}${offer.saved_in ? ", not the saved one" : ""}.`;
  if (offer.saved_in) return `${sends} The key is saved in ${offer.saved_in}.`;
  return lacksKey(offer) ? `${sends} Add a key below to use it.` : sends;
}

let changes = Promise.resolve();

/**
 * Makes a change once the earlier ones are done, and then shows what is in force, whether or not it worked.
 * @param {string} slot the id of the place for its failure
 * @param {() => Promise<unknown>} work
 */
function change(slot, work) {
  changes = changes.then(() =>
    reporting(byId(slot), async () => {
      await work().finally(refresh);
    }),
  );
  return changes;
}

/**
 * @param {Api.Offer} offer
 * @param {number} i
 */
function offerRow(offer, i) {
  const { provider, model } = offer;
  const disabled = !offer.current && (Boolean(offer.problem) || lacksKey(offer));
  const choice = h("input", { type: "radio", name: "model", id: `offer-${i}`, checked: offer.current, disabled });
  choice.addEventListener("change", () => change("model-error", () => call("settings/model", { provider, model })));
  const title = [providerName(provider), offer.name].filter(Boolean).join(" · ");
  const remove = () => change("model-error", () => call("settings/logout", { provider }));
  return h(
    "div",
    { class: "offer", "data-provider": provider },
    h("label", { class: "check" }, choice, h("span", {}, title, h("small", {}, describe(offer)))),
    offer.default && h("span", { class: "badge" }, "default"),
    Boolean(offer.saved_in) && button({}, remove, "Remove the key"),
  );
}

async function refresh() {
  const { offers, keep_text, recording } = await call("settings", {});
  const focused = document.activeElement?.id ?? "";
  fill(byId("offers"), ...offers.map(offerRow));
  document.getElementById(focused)?.focus();
  byId("default-row").hidden = offers.some((offer) => offer.current && (offer.default || offer.provider === "replay"));

  const providers = find("key-provider", HTMLSelectElement);
  if (providers.length === 0) {
    const keyed = offers.filter((offer) => takesKey(offer) && offer.endpoint);
    fill(providers, ...keyed.map(({ provider }) => h("option", { value: provider }, providerName(provider))));
  }
  const keep = find("keep-text", HTMLInputElement);
  keep.checked = keep_text && recording;
  keep.disabled = !recording;
  let note = "The ledger records every answer, but not the text. Keeping it lets you label unsure decisions.";
  if (keep_text) note = "The text is being kept, redacted, beside the ledger, so that you can label unsure decisions.";
  if (!recording) note = "This run was started with --no-record, so it writes nothing to the ledger.";
  fill(byId("keep-note"), note);
}

async function saveKey() {
  const key = find("key", HTMLInputElement);
  const save = find("key-save", HTMLButtonElement);
  const provider = find("key-provider", HTMLSelectElement).value;
  const given = key.value;
  key.value = "";
  save.disabled = true;
  await change("key-outcome", async () => {
    fill(byId("key-outcome"), h("small", {}, "Checking the key…"));
    await call("settings/login", { provider, key: given });
    fill(byId("key-outcome"), notice("good", `the key works and is saved; ${providerName(provider)} now answers`));
  });
  save.disabled = false;
}

export const showSettings = () => reporting(byId("model-error"), refresh);

export function setUpSettings() {
  const keep = find("keep-text", HTMLInputElement);
  keep.addEventListener("change", () => {
    const keep_text = keep.checked;
    change("keep-error", () => call("settings/keep", { keep_text }));
  });
  byId("make-default").addEventListener("click", () => change("model-error", () => call("settings/default", {})));
  onSubmit("key-form", saveKey);
}
