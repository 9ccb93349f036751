/** The page's one modal dialog, and what it can hold. */

import { copyText } from "../../pkg/views/clipboard.ts";
import { type Child, h } from "../../pkg/views/dom.ts";
import { icon } from "../../pkg/views/icons.ts";
import { count, prose } from "../../pkg/views/text.ts";
import { EXAMPLE_GROUPS, openExample } from "../examples/index.ts";
import type { Share } from "../share.ts";
import type { Workspace } from "../state/workspace.ts";
import { element } from "./shell.ts";

/** Beyond this, some chat and ticket tools cut a link short. */
const LONG_LINK = 4000;

const dialog = element("dialog") as HTMLDialogElement;

export function showExamples(earlier: readonly Workspace[], onChoose: (workspace: Workspace) => void): void {
  const entry = (title: Child, line: Child, workspace: () => Workspace) => {
    const onclick = () => {
      dialog.close();
      onChoose(workspace());
    };
    return h("li", {}, h("button", { type: "button", onclick }, h("strong", {}, title), h("span", {}, line)));
  };
  const group = (title: string, entries: Child[]) =>
    entries.length > 0 && [h("h3", {}, title), h("ul.choices", {}, entries)];
  const own = earlier.map((workspace) =>
    entry(workspace.files.map((file) => file.name).join(", "), preview(workspace), () => workspace),
  );
  show(
    "Examples",
    "wide",
    group("Your earlier text", own),
    EXAMPLE_GROUPS.map(({ title, examples }) =>
      group(
        title,
        examples.map((example) => entry(example.title, prose(example.line), () => openExample(example))),
      ),
    ),
  );
}

function preview({ files }: Workspace): string {
  const text = files
    .map((file) => file.text)
    .join("\n")
    .trim();
  return `${count(text.split("\n").length, "line")}: ${text.slice(0, 80)}`;
}

export function showShare({ url, blanked }: Share): void {
  const field = h("input.kp-input", { value: url, readonly: true, "aria-label": "Link" }) as HTMLInputElement;
  const result = h("span", { "aria-live": "polite" }, "Copy link");
  const onclick = async () => {
    field.select();
    result.textContent = (await copyText(url)) ? "Copied" : "Press Ctrl+C";
  };
  const secrets = blanked.map(({ file, line, what }) =>
    h("li", {}, `${what}, `, h("code", {}, `${file}:${line}`)),
  );
  show(
    "Share",
    "narrow",
    h(
      "p",
      {},
      "The link itself holds your files and settings. Nothing is uploaded, and anyone who has it can read them.",
    ),
    h(
      "div.share-link",
      {},
      field,
      h("button.kp-button.primary", { type: "button", autofocus: true, onclick }, icon("copy"), result),
    ),
    url.length > LONG_LINK &&
      h(
        "p",
        {},
        `It is ${count(url.length, "character")} long. Check that your chat or ticket keeps it whole.`,
      ),
    h(
      "h3",
      {},
      secrets.length > 0
        ? `${count(secrets.length, "secret")} blanked in the link`
        : "No key, token or password was found",
    ),
    secrets.length > 0 && h("ul.secrets", { tabindex: 0, "aria-label": "Blanked secrets" }, secrets),
    h(
      "p",
      {},
      "Host names and addresses stay in. Secrets are known by their look, so read the text over before you send it.",
    ),
  );
}

function show(title: string, size: "wide" | "narrow", ...body: Child[]): void {
  const close = h(
    "button.kp-icon-button",
    { type: "button", "aria-label": "Close", onclick: () => dialog.close() },
    icon("close"),
  );
  dialog.dataset.size = size;
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.replaceChildren(
    h("div", {}, h("div.dialog-head", {}, h("h2", { id: "dialog-title" }, title), close), body),
  );
  dialog.showModal();
}
