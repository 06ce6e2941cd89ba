// Ledger: the dashboard, and the unsure decisions that wait for a label.

import { call, Task } from "../api.js";
import { button, byId, fill, h } from "../dom.js";
import { inOrder } from "../figures.js";
import { percent } from "../format.js";
import { notice, reporting } from "../notice.js";
import { showBoard, toolName, when } from "./board.js";

const loading = new Task();

async function refreshBoard() {
  const dashboard = await call("ledger", {}, { signal: loading.start() });
  showBoard(dashboard);
  const problem = dashboard.summary.chain.problems[0];
  fill(byId("ledger-error"), problem && notice("bad", `${problem.message}; sayso ledger verify lists the damage`));
}

/**
 * A labelled case stays where it is, so that a slip is mended by pressing another answer.
 * @param {Api.Decision} decision
 */
function unsureCase({ id, index, time, tool, text, about, answer }) {
  const outcome = h("div");
  const choices = inOrder(answer).map((offered) => {
    const label = () =>
      reporting(outcome, async () => {
        await call("ledger/label", { id, index, outcome: answer.outcomes.indexOf(offered) });
        for (const other of choices) other.ariaPressed = String(other === choice);
        await refreshBoard();
      });
    /** @type {HTMLButtonElement} */
    const choice = button(
      { "aria-pressed": "false" },
      label,
      `${offered.label} `,
      h("small", {}, percent(offered.probability)),
    );
    return choice;
  });
  return h(
    "article",
    { class: "case stack" },
    h("small", {}, `${toolName(tool)} · ${when(time)} · ${id}`),
    h("blockquote", { tabindex: 0 }, about && `about: ${about}\n`, text || "(no state)"),
    h("fieldset", {}, h("legend", {}, answer.question), h("div", { class: "chips" }, ...choices)),
    outcome,
  );
}

/**
 * @param {number} skip how many cases were passed over without a label
 * @returns {Promise<void>}
 */
async function showQueue(skip) {
  const queue = byId("unsure");
  const waiting = await call("ledger/unsure", { skip });
  if (waiting.length === 0 && skip > 0) return showQueue(0);
  const next = async () => {
    const labelled = queue.querySelectorAll('[aria-pressed="true"]').length;
    await reporting(byId("ledger-error"), () => showQueue(skip + waiting.length - labelled));
    queue.querySelector("blockquote")?.focus({ preventScroll: true });
  };
  queue.scrollTop = 0;
  if (waiting.length > 0) return fill(queue, ...waiting.map(unsureCase), button({}, next, "Show the next"));
  const settings = h("a", { href: "#/settings" }, "Settings");
  const why = [
    "No unsure decision with its text is waiting. Text is kept only with --keep-text, or when turned on in ",
    settings,
    ".",
  ];
  fill(queue, h("p", { class: "empty" }, ...why));
}

export function showLedger() {
  reporting(byId("ledger-error"), async () => {
    await refreshBoard();
    await showQueue(0);
  });
}
