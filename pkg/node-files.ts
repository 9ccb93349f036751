// `kubeplumb/node`: the library, with the command line's folder walk and formatters.
export { formatReport } from "./cli/formats/index.ts";
export type { FormatOptions } from "./cli/formats/options.ts";
export { type BaselineOptions, withFolderBaseline, withGitBaseline } from "./folder/baseline.ts";
export { type CheckOptions, checkFiles } from "./folder/check.ts";
export type { BaselineFile, FileSet, FindOptions, Progress, Skipped, SourceFile } from "./folder/find.ts";
export { findFiles } from "./folder/find.ts";
export { disk, type FileTree, type TreeEntry } from "./folder/tree.ts";
export * from "./node.ts";
