// A report as text, in each of the formats.
import type { FileSet } from "../../folder/find.ts";
import type { Analysis } from "../../node.ts";
import { renderJson, renderLines } from "../output.ts";
import { withWidth } from "../text/layout.ts";
import { reportText } from "../text/report.ts";
import { annotations } from "./github.ts";
import { markdown } from "./markdown.ts";
import { FORMATS, type Format, type FormatOptions, shownDiagnostics } from "./options.ts";
import { sarif } from "./sarif.ts";

type Formatter = (report: Analysis, files: FileSet, options: FormatOptions) => string;

const FORMATTERS: Record<Format, Formatter> = {
  text(report, files, options) {
    const lines = withWidth(options.width, () => reportText(report, files, options));
    return renderLines(lines, options.color ?? false);
  },
  json: (report, { skipped }) => renderJson({ ...report, skipped }),
  sarif: (report, files, options) => renderJson(sarif(report, shownDiagnostics(report, files, options))),
  github: annotations,
  markdown,
};

/**
 * What `kubeplumb check` prints. Control characters and CI commands in the files are spelt out.
 * @param files The files that the report was made from. Text quotes their lines.
 */
export function formatReport(report: Analysis, files: FileSet, options: FormatOptions = {}): string {
  const { format = "text" } = options;
  if (!FORMATS.includes(format)) {
    throw new TypeError(`format: expected one of ${FORMATS.join(", ")}, found \`${format}\``);
  }
  return FORMATTERS[format](report, files, options);
}
