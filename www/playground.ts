/** Ties the session, the worker and the views together: each change is checked, and then all is drawn. */

import type { RulePage } from "../pkg/index.ts";
import { type Child, patch } from "../pkg/views/dom.ts";
import { Results } from "../pkg/views/results/index.ts";
import { Checker } from "./analysis/checker.ts";
import { OPENING_RULES, openingOutcome } from "./analysis/opening.ts";
import type { Outcome } from "./analysis/worker.ts";
import { chooseFiles } from "./input/files.ts";
import { InputPane } from "./input/pane.ts";
import { copyMarkdown, downloadJson, withoutSecrets } from "./output/exports.ts";
import { share } from "./output/share.ts";
import { fromFragment } from "./state/link.ts";
import { Session } from "./state/session.ts";
import { isBlank, toRequest } from "./state/workspace.ts";
import { CollectDialog, callsForCollecting } from "./views/collect-dialog.ts";
import {
  type Form,
  lookupFields,
  networksField,
  peersField,
  podFields,
  verifyField,
  versionFields,
} from "./views/fields.ts";
import { ShareDialog } from "./views/share-dialog.ts";
import { element, messageOf, notify, setBusy, setStored } from "./views/shell.ts";
import { crash, loadFailure, loading, offerToCollect, welcome } from "./views/stand-ins.ts";
import { drawToolbar } from "./views/toolbar.ts";

const SAVE_AFTER_MS = 400;

const LATE_AFTER_MS = 15_000;

export class Playground {
  readonly #session = new Session();
  readonly #checker = new Checker();
  readonly input: InputPane = new InputPane(this.#session, this.#checker, {
    change: () => void this.#check(),
    show: (name) => this.#results.followFile(name),
  });
  readonly #results: Results = new Results({
    controls: {
      "resolv-conf": ({ pod }) => podFields(this.#form(), pod),
      sans: () => verifyField(this.#form()),
      lookups: () => lookupFields(this.#form()),
      peers: () => peersField(this.#form()),
      map: () => networksField(this.#form()),
    },
    rule: (id) => this.#rules.find((rule) => rule.id === id),
    onReveal: (location) => this.input.reveal(location),
    onFix: (fix) => this.input.fix(fix),
    onChoose: () => this.#drawControls(),
    beforeCopy: (text) => (this.#outcome ? withoutSecrets(text, this.#outcome) : text),
  });
  #rules: RulePage[] = OPENING_RULES;
  #isLate = false;
  /** Until a link in the address is unpacked, it is not known whose answers to show. */
  #hasText = false;
  #loadFailure: string | undefined;
  #outcome: Outcome | undefined;
  #saving: ReturnType<typeof setTimeout> | undefined;

  /** Resolves to whether the module loaded. The editor works either way. */
  async start(): Promise<boolean> {
    const loaded = this.#checker.load().then(
      (rules) => {
        this.#rules = rules;
      },
      (error: unknown) => {
        this.#loadFailure = messageOf(error);
      },
    );
    const late = setTimeout(() => {
      this.#isLate = true;
      void this.#check();
    }, LATE_AFTER_MS);
    patch(element("#status"), loading(false));
    element("#output").append(this.#results.element);
    this.input.start();
    await this.followLink();
    this.#hasText = true;
    void this.#check();
    await loaded;
    clearTimeout(late);
    await this.#check();
    return this.#checker.isLoaded;
  }

  /** The fragment is then dropped, so that a reload keeps later edits and no stale link gets copied. */
  async followLink(): Promise<void> {
    try {
      const workspace = await fromFragment(location.hash);
      if (!workspace) return;
      this.input.replace(workspace);
      this.save();
      history.replaceState(null, "", location.pathname + location.search);
    } catch (error) {
      notify(messageOf(error));
    }
  }

  save(): void {
    setStored(this.#session.save());
  }

  async #check(): Promise<void> {
    if (!this.#hasText) return;
    clearTimeout(this.#saving);
    this.#saving = setTimeout(() => this.save(), SAVE_AFTER_MS);
    if (!this.#checker.isLoaded) {
      // The editor may be in the middle of an update, and takes no underlines yet.
      queueMicrotask(() => this.#presentUnloaded());
      return;
    }
    const request = toRequest(this.#session.current);
    // The report that is built in stays true while the module makes it again, so it must not fade.
    const opening = openingOutcome(request);
    setBusy(!(opening?.isCurrent && opening.outcome.report === this.#outcome?.report));
    try {
      const outcome = await this.#checker.checkLatest(request);
      if (!outcome) return;
      const chooseExample = () => this.input.chooseExample();
      const collect = () => this.#collect();
      if (isBlank(this.#session.current)) this.#present(undefined, welcome(chooseExample, collect));
      else this.#present(outcome, callsForCollecting(outcome.report) && offerToCollect(collect));
      const tool = this.#results.chosen?.cluster?.tool;
      const hasOtherTool = outcome.report.clusters.some((cluster) => cluster.tool !== tool);
      if (tool && this.#session.bindVersions(tool) && hasOtherTool) await this.#check();
    } catch (error) {
      this.#present(
        undefined,
        crash(messageOf(error), () => void this.#check()),
      );
    }
  }

  #presentUnloaded(): void {
    if (this.#loadFailure !== undefined) {
      this.#present(undefined, loadFailure(this.#loadFailure));
      return;
    }
    const { outcome, isCurrent = false } = openingOutcome(toRequest(this.#session.current)) ?? {};
    this.#present(outcome, (this.#isLate || !isCurrent) && loading(this.#isLate));
    setBusy(!isCurrent);
  }

  #present(outcome: Outcome | undefined, instead?: Child): void {
    this.#outcome = outcome;
    this.input.setReport(outcome?.report);
    this.#results.show(outcome?.report);
    this.#drawControls();
    patch(element("#status"), instead);
    setBusy(false);
  }

  #drawControls(): void {
    patch(element("#versions"), versionFields(this.#form(), this.#results.chosen?.cluster));
    drawToolbar(this.#checker.isLoaded && this.#outcome !== undefined, {
      examples: () => this.input.chooseExample(),
      clear: () => this.input.clear(),
      open: () => chooseFiles((files) => void this.input.open(files)),
      compare: () => this.input.compare(),
      markdown: () => this.#outcome && void copyMarkdown(this.#outcome),
      json: () => this.#outcome && downloadJson(this.#outcome),
      share: () => this.#share(),
    });
  }

  #collect(): void {
    const dialog = new CollectDialog((target) => this.#checker.call("collectPlan", target));
    dialog.open().catch((error: unknown) => notify(messageOf(error)));
  }

  #share(): void {
    const workspace = structuredClone(this.#session.current);
    const dialog = new ShareDialog((words) => share(workspace, words, this.#checker));
    dialog.open().catch((error: unknown) => notify(messageOf(error)));
  }

  #form(): Form {
    return {
      options: this.#session.current.options,
      isExample: this.#session.current.example !== undefined,
      report: this.#outcome?.report,
      refused: this.#outcome?.refused ?? {},
      set: (name, value) => {
        this.#session.setOption(name, value);
        void this.#check();
      },
    };
  }
}
