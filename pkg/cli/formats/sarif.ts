// SARIF 2.1.0, for code scanning.
import { isAbsolute, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../package.json";
import type { Analysis, Diagnostic, Fix, RulePage, SourceLocation, TextRange } from "../../node.ts";
import { rules } from "../../node.ts";

const LEVELS = { error: "error", warning: "warning", info: "note" };

const MAX_DESCRIPTION = 1000;

export function sarif(report: Analysis, diagnostics: Diagnostic[]): object {
  const { verdict, headline, omitted } = report;
  const drawn = new Set(diagnostics.map(({ rule }) => rule));
  const pages = rules().filter(({ id }) => drawn.has(id));
  const run = {
    tool: { driver: { name: "kubeplumb", semanticVersion: version, rules: pages.map(descriptor) } },
    columnKind: "utf16CodeUnits",
    results: diagnostics.map((diagnostic) => result(diagnostic, pages)),
    invocations: [invocation(report)],
    properties: { verdict, headline, omittedResults: omitted.diagnostics },
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}

/** A gap is no result, since nothing is known to be wrong, but it keeps the run from looking complete. */
function invocation({ verdict, gaps }: Analysis): object {
  const toolExecutionNotifications = gaps.map(({ what, toAdd, location }) => ({
    level: "warning",
    message: message(`${what} ${toAdd}`),
    locations: location && [place(location)],
  }));
  return { executionSuccessful: verdict !== "unchecked", toolExecutionNotifications };
}

function descriptor({ id, severity, summary, explanation }: RulePage): object {
  return {
    id,
    shortDescription: { text: withDoubledBraces(summary) },
    fullDescription: { text: withDoubledBraces(fullDescription(summary, explanation)) },
    help: { text: withDoubledBraces(explanation), markdown: withDoubledBraces(explanation) },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

/** The summary and the page's first paragraph, within the length that GitHub takes. */
function fullDescription(summary: string, explanation: string): string {
  const [opening = ""] = explanation.split("\n\n");
  const both = `${summary} ${opening.replaceAll("\n", " ").trim()}`;
  return both.length <= MAX_DESCRIPTION && !both.endsWith(":") ? both : summary;
}

function result(diagnostic: Diagnostic, pages: RulePage[]): object {
  const { rule, severity, help, location, related, fix, rejectedBy, fromVersion } = diagnostic;
  return {
    ruleId: rule,
    ruleIndex: pages.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: message(help ? `${diagnostic.message} ${help}` : diagnostic.message),
    locations: [place(location)],
    relatedLocations: related.map((side, id) => ({ id, ...place(side), message: message(side.message) })),
    fixes: fix && [proposal(fix)],
    properties: { rejectedBy, fromVersion },
  };
}

/** SARIF reads `[text](target)` in a message as a link. */
function message(text: string): object {
  return { text: withDoubledBraces(text).replaceAll("](", "\\](") };
}

/** SARIF reads `{0}` as a placeholder, and has every other brace doubled. */
function withDoubledBraces(text: string): string {
  return text.replace(/[{}]/g, "$&$&");
}

function place({ file, path, range }: SourceLocation): object {
  return {
    physicalLocation: { artifactLocation: artifact(file), region: region(range) },
    logicalLocations: path ? [{ fullyQualifiedName: path }] : undefined,
  };
}

function proposal({ title, file, safe, edits }: Fix): object {
  const replacements = edits.map(({ range, text }) => ({
    deletedRegion: region(range),
    insertedContent: { text },
  }));
  return {
    description: message(title),
    artifactChanges: [{ artifactLocation: artifact(file), replacements }],
    properties: { safe },
  };
}

function artifact(file: string): object {
  if (isAbsolute(file)) return { uri: pathToFileURL(file).href };
  return { uri: posix.normalize(file).split("/").map(encodeURIComponent).join("/") };
}

function region({ start, end }: TextRange): object {
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}
