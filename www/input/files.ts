/** Files and pastes on their way into the page. */

import { create, h } from "../../pkg/views/dom.ts";
import type { TextFile } from "../../pkg/views/editor/index.ts";
import type { Checker } from "../analysis/checker.ts";

/** Every key checks all the text again, and tabs are saved. Larger files are for the command line. */
const MOST_MEBIBYTES = 8;

export interface Opened {
  files: TextFile[];
  /** What the user should know: which files were left out, and which were converted. */
  remarks: string[];
}

export async function readFiles(chosen: readonly File[], checker: Checker): Promise<Opened> {
  const opened: Opened = { files: [], remarks: [] };
  for (const file of chosen) {
    const { name } = file;
    if (file.size > MOST_MEBIBYTES * 2 ** 20) {
      opened.remarks.push(
        `${name} is over ${MOST_MEBIBYTES} MiB, and was not opened. The command line can check it.`,
      );
      continue;
    }
    try {
      const { text, encoding, hasByteOrderMark, isText } = await checker.call(
        "decode",
        new Uint8Array(await file.arrayBuffer()),
      );
      if (!isText) {
        opened.remarks.push(`${name} is not a text file, and was not opened.`);
        continue;
      }
      if (encoding !== "utf-8")
        opened.remarks.push(`${name} is saved as ${encoding.toUpperCase()}, and is checked here as UTF-8.`);
      // The kubelet trips over a byte order mark, so the analysis has to see it.
      opened.files.push({ name, text: hasByteOrderMark && encoding === "utf-8" ? `\ufeff${text}` : text });
    } catch {
      opened.remarks.push(
        `${name} could not be read. Paste its text, or for a folder, open the files inside it.`,
      );
    }
  }
  return opened;
}

export function chooseFiles(onFiles: (files: File[]) => void): void {
  const onchange = (event: Event) => onFiles([...((event.target as HTMLInputElement).files ?? [])]);
  create(h("input", { type: "file", multiple: true, onchange })).click();
}

/** Takes files dropped anywhere, before the editor can insert their text. */
export function acceptDrops(onFiles: (files: File[]) => void): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.toggleAttribute("data-dropping", type === "dragover");
      if (type === "drop") onFiles([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, true);
  }
}

/** Takes text that is pasted while neither the editor nor a field has the focus. */
export function acceptStrayPastes(onText: (text: string) => void): void {
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || document.activeElement?.closest(".kp-editor, input, dialog")) return;
    event.preventDefault();
    onText(text);
  });
}
