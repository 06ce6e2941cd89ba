// The editable list of questions.

import { button, byId, fill, h } from "../dom.js";

/** @type {Record<string, {name: string, text: string, list?: string}>} each type's name, and its placeholders */
const TYPES = {
  "": { name: "Plain words", text: "is this a bug or a feature request?" },
  noul: { name: "Yes or no", text: "Is the customer asking for a refund?" },
  choice: { name: "Pick one", text: "Which team should take this?", list: "Options: billing=payments, technical=bugs" },
  score: { name: "A level", text: "How urgent is this?", list: "Levels, lowest first: low | medium | high" },
};

/** @type {WeakMap<Element, () => Api.Field>} */
const readers = new WeakMap();

/** @param {Api.Field} field */
function questionRow(field) {
  const options = Object.entries(TYPES).map(([value, { name }]) =>
    h("option", { value, selected: value === field.type }, name),
  );
  const type = h("select", { "aria-label": "Type of question" }, ...options);
  const text = h("input", { class: "text", "aria-label": "Question", value: field.text, autocomplete: "off" });
  const list = h("input", { class: "list", "aria-label": "Options or levels", value: field.list, autocomplete: "off" });
  const fitType = () => {
    text.placeholder = TYPES[type.value]?.text ?? "";
    list.placeholder = TYPES[type.value]?.list ?? "";
    list.hidden = !list.placeholder;
  };
  fitType();
  type.addEventListener("change", fitType);
  const remove = () => {
    row.remove();
    byId("add-question").focus();
    byId("questions").dispatchEvent(new Event("input", { bubbles: true }));
  };
  const remover = button({ class: "remove", "aria-label": "Remove this question" }, remove, "×");
  const row = h("div", { class: "question" }, type, text, remover, list);
  readers.set(row, () => ({ type: type.value, text: text.value, list: list.hidden ? "" : list.value }));
  return row;
}

export const BLANK = { type: "", text: "", list: "" };

/** @param {Api.Field[]} fields */
export const setQuestions = (fields) => fill(byId("questions"), ...fields.map(questionRow));

export const currentQuestions = () => [...byId("questions").children].flatMap((row) => readers.get(row)?.() ?? []);

export function addQuestion() {
  const row = questionRow(BLANK);
  byId("questions").append(row);
  row.querySelector("input")?.focus();
}
