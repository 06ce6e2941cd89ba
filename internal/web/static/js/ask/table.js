// A dropped table: its columns, the run over its rows, and the answered file.

import { call, Task } from "../api.js";
import { byId, fill, find, h, onSubmit, swap } from "../dom.js";
import { badge, table } from "../figures.js";
import { acceptFiles, offerFile, toFile, toUpload } from "../files.js";
import { count, digits } from "../format.js";
import { notice, reporting } from "../notice.js";
import { currentQuestions } from "./questions.js";

const working = new Task();

/** @type {{file: Api.Upload, sheet: string, rows: number} | undefined} */
let opened;

function clearRun() {
  fill(byId("table-summary"));
  byId("table-save").hidden = true;
  byId("table-preview").hidden = true;
}

/**
 * @param {Api.Upload} file
 * @param {string} sheet
 */
async function open(file, sheet) {
  const shape = await call("table/inspect", { file, sheet }, { signal: working.start() });
  opened = { file, sheet, rows: shape.rows };
  clearRun();
  fill(byId("table-name"), `${file.name} · ${count(shape.rows, "row")}`);
  byId("sheet-box").hidden = !shape.sheet;
  find("sheet", HTMLInputElement).value = shape.sheet;
  const boxes = shape.header.map((name) =>
    h(
      "label",
      { class: "check" },
      h("input", { type: "checkbox", value: name, checked: shape.judged.includes(name) }),
      name,
    ),
  );
  fill(byId("table-columns"), ...boxes);
  byId("table-form").hidden = false;
}

/** @param {Api.PreviewRow[]} rows */
function showPreview(rows) {
  const questions =
    rows.find((row) => row.answers.length > 0)?.answers.map(({ question }) => ({ name: question })) ?? [];
  const cells = rows.map((row) => [
    String(row.line),
    h("span", {}, row.text, row.error && h("span", { class: "badge failed" }, `✕ ${row.error}`)),
    ...row.answers.map(badge),
  ]);
  fill(
    byId("table-preview"),
    table([{ name: "Line", kind: "number" }, { name: "Text", kind: "words" }, ...questions], cells),
  );
  byId("table-preview").hidden = false;
}

/** @param {Api.AnsweredTable} result */
function finish(result) {
  offerFile(find("table-save", HTMLAnchorElement), toFile(result.file));
  byId("table-save").hidden = false;
  fill(byId("table-summary"), `${count(result.rows, "row")} · ${digits(result.unsure)} unsure · ${result.byline}`);
  fill(
    byId("table-error"),
    result.cut_off && notice("bad", `the table holds only the first ${count(result.rows, "row")}: ${result.cut_off}`),
    result.failed > 0 && notice("bad", `${count(result.failed, "row")} failed, starting at ${result.failure}`),
  );
}

async function answer() {
  if (!opened) return;
  const { file, sheet, rows: total } = opened;
  const boxes = [...byId("table-columns").querySelectorAll("input")];
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  if (ticked.length === 0) throw new Error("no column is ticked; tick those that hold the text to judge");
  // The server's own choice is not sent back by name, since names can be blank or repeated.
  const columns = boxes.every((box) => box.checked === box.defaultChecked) ? [] : ticked;
  const bar = find("table-progress", HTMLProgressElement);
  /** @type {Api.PreviewRow[]} */
  const rows = [];
  clearRun();
  bar.removeAttribute("value");
  bar.hidden = false;
  /** @param {Api.Calls["table/answer"]["progress"]} progress */
  const progress = ({ done, row }) => {
    bar.value = done / Math.max(total, done);
    if (!row) return;
    rows.push(row);
    showPreview(rows);
  };
  const job = { file, sheet, columns, questions: currentQuestions() };
  try {
    const result = await call("table/answer", job, { signal: working.start(), progress });
    finish(result);
    if (result.rows > rows.length) byId("table-summary").append(` · the first ${rows.length} are shown`);
  } finally {
    bar.hidden = true;
  }
}

export function setUpTable() {
  const [errors, start, stop] = [byId("table-error"), byId("table-go"), byId("table-stop")];
  acceptFiles(byId("ask"), find("table-file", HTMLInputElement), async (file) => {
    byId("table-card").hidden = false;
    byId("table-form").hidden = true;
    clearRun();
    await reporting(errors, async () => open(await toUpload(file), ""));
    byId("table-card").scrollIntoView({ block: "nearest" });
  });
  const sheet = find("sheet", HTMLInputElement);
  sheet.addEventListener("change", () => reporting(errors, async () => opened && open(opened.file, sheet.value)));
  stop.addEventListener("click", () => working.stop());
  onSubmit("table-form", async () => {
    if (start.hidden || document.activeElement === sheet) return;
    swap(start, stop);
    await reporting(errors, answer);
    swap(stop, start);
  });
}
