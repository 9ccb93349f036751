/** Shows all that a link carries, and lets the user blank more of it. */

import { copyText } from "../../pkg/views/clipboard.ts";
import { type Child, create, h, onFirstClick, patch } from "../../pkg/views/dom.ts";
import { icon } from "../../pkg/views/icons.ts";
import { count } from "../../pkg/views/text.ts";
import { patternOf } from "../output/pattern.ts";
import { BLANKS, type Share } from "../output/share.ts";
import type { Workspace } from "../state/workspace.ts";
import { addToDialog, showDialog } from "./dialog.ts";
import { messageOf } from "./shell.ts";

/** Beyond this, some chat and ticket tools cut a link short. */
const LONG_LINK = 4000;

type MakeShare = (words: readonly string[]) => Promise<Share>;

export class ShareDialog {
  readonly #make: MakeShare;
  readonly #preview = create(
    h("div.share-preview", {
      role: "region",
      tabindex: 0,
      "aria-label": "What the link holds",
    }),
  );
  readonly #field = create(
    h("textarea.kp-input", {
      rows: 1,
      "aria-label": "Text to blank",
      placeholder: "Select text above, or type it",
      autocapitalize: "off",
      spellcheck: "false",
      onkeydown: (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        void this.#blankMore();
      },
    }),
  ) as HTMLTextAreaElement;
  readonly #blanked = create(h("div.share-blanked", { "aria-live": "polite" }));
  readonly #link = create(h("div.share-link"));
  #words: readonly string[] = [];
  /** Absent while it is being made, so that no link with less blanked can be copied. */
  #share: Share | undefined;

  constructor(make: MakeShare) {
    this.#make = make;
  }

  /** Rejects, and stays closed, if there is too much for a link. */
  async open(): Promise<void> {
    this.#draw(await this.#make([]));
    const blank = h("button.kp-button", { type: "button", onclick: () => void this.#blankMore() }, "Blank");
    showDialog(
      "Share",
      "medium",
      h(
        "p",
        {},
        "The link itself holds all that is shown here. Nothing is uploaded, and anyone who has it can read this.",
      ),
    );
    const row = create(h("div.share-row", {}, blank));
    row.prepend(this.#field);
    addToDialog(this.#preview, row, this.#blanked, this.#link);
    this.#link.querySelector("button")?.focus();
    document.onselectionchange = () => this.#takeSelection();
  }

  #takeSelection(): void {
    const selection = getSelection();
    if (!selection?.rangeCount || selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    if (this.#preview.contains(range.commonAncestorContainer)) this.#field.value = range.toString().trim();
  }

  async #blankMore(): Promise<void> {
    const word = this.#field.value.trim();
    if (word === "" || !this.#share) return;
    const before = this.#share;
    getSelection()?.removeAllRanges();
    this.#field.value = "";
    await this.#setWords([...this.#words, word], before);
  }

  /** A word that changes nothing since `before` is refused, lest a typing error pass for a blanking. */
  async #setWords(words: readonly string[], before?: Share): Promise<void> {
    this.#share = undefined;
    this.#drawLink();
    try {
      const share = await this.#make(words);
      if (share.url === before?.url) {
        this.#draw(share, "Nothing was blanked: no one file, name or field holds that text.");
        return;
      }
      this.#words = words;
      this.#draw(share);
    } catch (error) {
      patch(this.#blanked, complaint(messageOf(error)));
    }
  }

  #draw(share: Share, problem?: string): void {
    this.#share = share;
    patch(this.#preview, contents(share.sent));
    patch(
      this.#blanked,
      problem && complaint(problem),
      this.#words.length > 0 &&
        h(
          "ul.share-words",
          {},
          this.#words.map((word) => this.#chip(word)),
        ),
      secrets(share.found),
    );
    this.#drawLink();
  }

  #chip(word: string): Child {
    const onclick = onFirstClick(() => {
      if (this.#share) void this.#setWords(this.#words.filter((other) => other !== word));
    });
    const attributes = { type: "button", "aria-label": `Put back ${word}`, title: "Put back", onclick };
    return h("li", {}, h("button.kp-button", attributes, h("span", {}, word), icon("close")));
  }

  #drawLink(label = "Copy link"): void {
    const url = this.#share?.url ?? "";
    const onclick = async () => {
      this.#link.querySelector("input")?.select();
      const isCopied = await copyText(url);
      if (url === this.#share?.url) this.#drawLink(isCopied ? "Copied" : "Press Ctrl+C");
    };
    const copy = { type: "button", disabled: url === "", onclick };
    patch(
      this.#link,
      h(
        "div.share-row",
        {},
        h("input.kp-input", { value: url, readonly: true, "aria-label": "Link" }),
        h("button.kp-button.primary", copy, icon("copy"), h("span", { "aria-live": "polite" }, label)),
      ),
      url.length > LONG_LINK &&
        h(
          "p",
          {},
          `It is ${count(url.length, "character")} long. Check that your chat or ticket keeps it whole.`,
        ),
    );
  }
}

function contents({ files, baseline = [], options }: Workspace): Child {
  const fields = Object.entries(options).map(([name, value]) => `${name}: ${value}`);
  return [
    files.map(({ name, text }) => [h("h3", {}, marked(name)), h("pre", {}, marked(text))]),
    baseline.map(({ name, text }) => [h("h3", {}, "Baseline: ", marked(name)), h("pre", {}, marked(text))]),
    fields.length > 0 && [h("h3", {}, "Fields"), h("pre", {}, marked(fields.join("\n")))],
  ];
}

function marked(text: string): Child {
  const pieces = text.split(new RegExp(`(${patternOf(BLANKS).source})`));
  return pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));
}

function secrets(found: Share["found"]): Child {
  const items = found.map(({ what, place }) => h("li", {}, `${what}, `, h("code", {}, place)));
  return [
    h("h3", {}, "Read it over before you send it"),
    h(
      "p",
      {},
      "Secrets are known only by their names and their look, so some can be missed. Host names and addresses stay in.",
      items.length > 0 && ` Blanked so far: ${count(items.length, "secret")}.`,
    ),
    items.length > 0 && h("ul.secrets", { tabindex: 0, "aria-label": "Blanked secrets" }, items),
  ];
}

function complaint(message: string): Child {
  return h("p.field-note", { "data-tone": "error" }, message);
}
