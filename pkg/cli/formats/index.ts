// Chooses how a report is printed.
import type { Analysis } from "../../node.ts";
import { choose, type Flags } from "../arguments.ts";
import type { SourceFile } from "../files.ts";
import { type Line, print, printCommands, printJson } from "../output.ts";
import { annotations } from "./github.ts";
import { sarif } from "./sarif.ts";

type Printer = (report: Analysis, files: SourceFile[]) => void;
type AsText = (report: Analysis, files: SourceFile[], flags: Flags) => Line[];

export function reportPrinter(flags: Flags, asText: AsText): Printer {
  switch (choose("format", flags.format, ["text", "json", "sarif", "github"])) {
    case "text":
      return (report, files) => print(asText(report, files, flags));
    case "json":
      return (report) => printJson(report);
    case "sarif":
      return (report) => printJson(sarif(report));
    case "github":
      return (report) => printCommands(annotations(report));
  }
}
