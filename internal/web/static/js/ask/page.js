// Ask: the playground.

import { call, Task, wasStopped } from "../api.js";
import { button, byId, fill, find, onSubmit } from "../dom.js";
import { reporting } from "../notice.js";
import { currentStatus, model } from "../status.js";
import { showAnswers } from "./answers.js";
import { offerCopies, setUpCopy } from "./copy.js";
import { EXAMPLES } from "./examples.js";
import { addQuestion, BLANK, currentQuestions, setQuestions } from "./questions.js";
import { setUpTable } from "./table.js";

const PAUSE_MS = 600; // in typing, before a live answer

const asking = new Task();
let pause = 0;

function ask() {
  clearTimeout(pause);
  const signal = asking.start();
  const answers = byId("answers");
  answers.ariaBusy = "true";
  return reporting(byId("ask-error"), async () => {
    try {
      const input = { state: find("state", HTMLTextAreaElement).value, questions: currentQuestions() };
      const answered = await call("ask", input, { signal });
      answers.classList.remove("stale");
      showAnswers(answered.answers);
      fill(byId("ask-byline"), answered.byline);
      offerCopies(answered);
    } catch (error) {
      if (!wasStopped(error)) forgetAnswers();
      throw error;
    } finally {
      if (asking.isLatest(signal)) answers.ariaBusy = "false";
    }
  });
}

function forgetAnswers() {
  showAnswers([]);
  fill(byId("ask-byline"));
  offerCopies(undefined);
}

/** @param {HTMLInputElement} live */
function edited(live) {
  clearTimeout(pause);
  if (byId("answers").querySelector(".answer")) {
    byId("answers").classList.add("stale");
    fill(byId("ask-byline"), "These answers are from before your last change.");
  }
  const fields = currentQuestions();
  const unfinished = fields.some(({ type, text, list }) => text && (type === "choice" || type === "score") && !list);
  if (live.checked && !unfinished && fields.some(({ text }) => text.trim())) pause = setTimeout(ask, PAUSE_MS);
}

export function setUpAsk() {
  const live = find("live", HTMLInputElement);
  // Half-typed text should go to another party, and cost money, only when that is asked for.
  model.addEventListener("change", () => {
    live.checked = !currentStatus()?.endpoint;
  });
  setQuestions([BLANK]);
  for (const { title, state, questions } of EXAMPLES) {
    const choose = () => {
      find("state", HTMLTextAreaElement).value = state;
      setQuestions(questions);
      ask();
    };
    byId("ask-examples").append(button({}, choose, title));
  }
  byId("add-question").addEventListener("click", addQuestion);
  byId("ask-form").addEventListener("input", (event) => {
    if (event.target === byId("table-file")) return;
    if (event.target !== live || live.checked) edited(live);
  });
  byId("ask-form").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ask();
  });
  onSubmit("ask-form", async () => {
    await ask();
    byId("answers-card").scrollIntoView({ block: "nearest" });
  });
  setUpCopy();
  setUpTable();
}
