// One chip for each request, and the request behind the chosen chip.

import { button, byId, fill, h } from "../dom.js";
import { bars } from "../figures.js";
import { count, duration } from "../format.js";
import { keyName } from "./keyboard.js";

/**
 * @param {string} title
 * @param {unknown} body
 */
const raw = (title, body) =>
  h("details", {}, h("summary", {}, title), h("pre", { tabindex: 0 }, JSON.stringify(body, null, 2)));

/**
 * @param {HTMLElement} chip
 * @param {Api.ChatCall} call
 */
function inspect(chip, call) {
  byId("calls").querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  chip.ariaPressed = "true";
  const top = call.top.map(({ name, probability }) => ({ label: keyName(name), probability }));
  const took = call.cached ? "from the cache" : duration(call.seconds * 1000);
  const request = raw("The exact request", call.request);
  request.open = true;
  fill(
    byId("call"),
    h(
      "h3",
      {},
      `Request ${call.number} `,
      h("small", {}, `${call.phase} · ${count(call.options, "option")} · ${took}`),
    ),
    bars(top, top[0]),
    request,
    raw("The raw response", call.response),
  );
  byId("call").hidden = false;
}

/**
 * Starts the chips of one reply, and returns a function that adds one.
 * @param {string} message
 */
export function listRequests(message) {
  const chips = h("fieldset", { class: "chips" }, h("legend", {}, `Replying to “${message}”`));
  /** @param {Api.ChatCall} call */
  return (call) => {
    const list = byId("calls");
    if (!chips.isConnected) list.append(chips);
    const chip = button(
      { "aria-pressed": "false" },
      () => inspect(chip, call),
      h("small", {}, call.phase),
      keyName(call.picked),
    );
    chips.append(chip);
    byId("no-calls").hidden = true;
    if (call.number === 1) inspect(chip, call);
    if (!list.matches(":hover, :focus-within")) list.scrollTop = list.scrollHeight;
  };
}
