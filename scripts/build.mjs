// npm run build [-- [--dev] [package | site | docs]]
import { main } from "./lib/shell.mjs";
import { build, readArguments } from "./lib/targets.mjs";

await main(() => build(readArguments().positionals[0] ?? "site"));
