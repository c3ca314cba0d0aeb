// Files: those that the player chooses or drops go to the program, and those that it makes are saved.

import { h, icon } from "./dom.js";

/** @import { FilesPart, Page } from "./types.js" */
/** @typedef {[name: string, file?: Blob]} Named A file that cannot be opened has only its name. */

const WORTH_READING = /^[^.].*\.(fleet|html?|log)$/i; // of the files in a folder
const KEEP_ADDRESS = 60_000; // ms that a browser gets to start saving a file

/**
 * Lists a dropped file, or the files in a dropped folder at any depth.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>}
 */
const filesIn = (entry) => opened(entry).catch(() => [[entry.fullPath.slice(1)]]);

/**
 * Does the work of `filesIn`, but fails if the entry cannot be opened.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>}
 */
async function opened(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise((...ends) => file.file(...ends))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return found.sort(([one], [other]) => one.localeCompare(other));
    for (const one of some) {
      const wanted = one.isFile ? WORTH_READING.test(one.name) : !one.name.startsWith(".");
      if (wanted) found.push(...(await filesIn(one)));
    }
  }
}

/**
 * Sends the files. If they cannot be read, the program gets only their list, and says so.
 * @param {Named[]} files
 * @param {FilesPart} limits
 * @param {Page} page
 */
async function send(files, limits, page) {
  const starts = files.map(([, file]) => file?.slice(0, limits.most_of_one));
  const listing = `${JSON.stringify(files.map(([name], at) => [name, starts[at]?.size]))}\n`;
  const whole = new Blob([listing, ...starts.map((start) => start ?? "")]);
  const onlyTheList = () => page.transfer("/upload", new Blob([listing]));
  if (whole.size > limits.most_in_all + listing.length) await onlyTheList();
  else await page.transfer("/upload", whole).catch(onlyTheList);
}

/** What to do with dropped files. It is set while the page has a place for them.
 * @type {((files: Named[]) => void) | undefined} */
let takeDropped;
const takesFiles = () =>
  Boolean(takeDropped && document.querySelector(".dropzone, .screen-verdict"));

/**
 * @param {FilesPart} limits
 * @param {Page} page
 */
export function chooser(limits, page) {
  takeDropped = (files) => send(files, limits, page);
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    const files = [...(target.files ?? [])];
    target.value = ""; // so that the same file can be chosen again
    if (files.length) takeDropped?.(files.map((file) => [file.name, file]));
  };
  return h(
    "label.dropzone",
    {},
    icon("check"),
    h("b", {}, "Drop files or a folder here"),
    h("span.action.primary", {}, "Choose files"),
    h("input.unseen", { type: "file", multiple: true, onchange }),
  );
}

// A file that is dropped anywhere else must not take the browser away from the game.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = takesFiles() ? "copy" : "none";
  document.documentElement.classList.add("dragging");
});
addEventListener("dragleave", () => document.documentElement.classList.remove("dragging"));
addEventListener("drop", async (event) => {
  document.documentElement.classList.remove("dragging");
  const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
  if (items.length) event.preventDefault();
  if (!(items.length && takesFiles())) return;
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry);
    return /** @type {Named[]} */ (file ? [[file.name, file]] : []);
  });
  takeDropped?.((await Promise.all(found)).flat());
});

let fetching = false;

/**
 * Saves every file that the program has made for this page.
 * @param {Page} page
 */
export async function fetchDownloads(page) {
  if (fetching) return;
  fetching = true;
  try {
    for (;;) {
      const answer = await page.transfer("/download");
      if (answer.status !== 200) return;
      const link = document.createElement("a");
      link.download = decodeURIComponent(answer.headers.get("File-Name") ?? "");
      link.href = URL.createObjectURL(await answer.blob());
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), KEEP_ADDRESS);
    }
  } catch {
    // The link has been cut. When it is back, a scene says again whether a file waits.
  } finally {
    fetching = false;
  }
}
