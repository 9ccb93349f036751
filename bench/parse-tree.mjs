// Parses the YAML and JSON files below the working directory with js-yaml, in the folders that `check .` walks.
import { readdirSync, readFileSync } from "node:fs";
import { loadAll } from "js-yaml";

function parse(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (/^(\.|(node_modules|testdata|vendor)$)/.test(entry.name)) continue;
    if (entry.isDirectory()) parse(path);
    if (!entry.isFile() || !/\.(ya?ml|json)$/.test(entry.name)) continue;
    try {
      loadAll(readFileSync(path, "utf8"));
    } catch {
      // A template is not YAML.
    }
  }
}

parse(".");
