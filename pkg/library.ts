// The functions that every entry exports. The entries differ only in how they load the module.
import { call } from "./instance.ts";
import * as wasm from "./wasm/kubeplumb.js";
import type {
  Analysis,
  AnalysisRequest,
  CollectPlan,
  CollectTarget,
  Decoded,
  Edit,
  Redaction,
  RulePage,
} from "./wasm/types.js";

export type * from "./wasm/types.js";

/**
 * Pure and deterministic. Bad file content gives diagnostics.
 * @throws {TypeError} for a malformed request. The message starts with the field, such as `files[1].text`.
 */
export function analyze(request: AnalysisRequest): Analysis {
  return call(() => wasm.analyze(request));
}

/**
 * Applies a fix. Everything outside the edits stays as it is, line ends included.
 * @throws {TypeError} if edits overlap or lie outside the text.
 */
export function applyEdits(text: string, edits: Edit[]): string {
  return call(() => wasm.applyEdits(text, edits));
}

/** Every rule, with its explanation in Markdown, in order of id. */
export function rules(): RulePage[] {
  return call(wasm.rules);
}

/** The text that a report's positions refer to, for a file in UTF-8, UTF-16 or Latin-1. */
export function decode(bytes: Uint8Array): Decoded {
  return call(() => wasm.decode(bytes));
}

/** Replaces each key, token and password with `REDACTED`, and says which it replaced. */
export function redact(text: string): Redaction {
  return call(() => wasm.redact(text));
}

/**
 * The read-only kubectl commands that show why pods cannot resolve names, as lists and as scripts. It runs nothing.
 * @throws {TypeError} for a name that no namespace or pod can have.
 */
export function collectPlan(target: CollectTarget = {}): CollectPlan {
  return call(() => wasm.collectPlan(target));
}
