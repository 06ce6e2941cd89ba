// Files into the page and out of it.

import { currentStatus } from "./status.js";

/**
 * Takes a file that is chosen with the input, or dropped anywhere on a page.
 * @param {HTMLElement} page
 * @param {HTMLInputElement} input
 * @param {(file: File) => void} received
 */
export function acceptFiles(page, input, received) {
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = ""; // so that the same file can be chosen again
    if (file) received(file);
  });
  page.addEventListener("dragover", (event) => page.classList.toggle("dragging", carriesFiles(event)));
  page.addEventListener("dragleave", () => page.classList.remove("dragging"));
  page.addEventListener("drop", (event) => {
    page.classList.remove("dragging");
    const file = event.dataTransfer?.files[0];
    if (file) received(file);
  });
}

/** @param {DragEvent} event */
const carriesFiles = (event) => Boolean(event.dataTransfer?.types.includes("Files"));

/** Keeps the browser from leaving the page for a dropped file. */
export function holdDrops() {
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      if (carriesFiles(event)) event.preventDefault();
    });
  }
}

/**
 * @param {File} file
 * @returns {Promise<Api.Upload>}
 */
export async function toUpload(file) {
  const limit = currentStatus()?.max_file_bytes ?? Number.POSITIVE_INFINITY;
  if (file.size > limit) throw new Error(`${file.name} is over the limit of ${limit / 2 ** 20} MB; use a smaller file`);
  if (file.size === 0) throw new Error(`${file.name} is empty; check what should have produced it`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(new Error(`${file.name} cannot be read; choose it again`));
    reader.readAsDataURL(file);
  });
  const url = String(reader.result);
  return { name: file.name, data: url.slice(url.lastIndexOf(",") + 1) };
}

/** @param {Api.Upload} upload */
export function toFile({ name, data }) {
  const text = atob(data);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new File([bytes], name, { type: "application/octet-stream" });
}

/**
 * Points a link at a file, in place of its earlier one.
 * @param {HTMLAnchorElement} link
 * @param {File} file
 */
export function offerFile(link, file) {
  URL.revokeObjectURL(link.href);
  // A blob shares the page's origin, so it must never be typed as a document.
  link.href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  link.download = file.name;
}
