// The workflows in the manual, as actionlint sees them.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { condaProgram } from "../../scripts/lib/conda.mjs";
import { attempt, codeBlocks, root, scratch } from "../package/support.mjs";

const actionlint = condaProgram("actionlint");
const lint = (input) => attempt(scratch(), actionlint, ["-no-color", "-"], { input });

const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const workflows = pages.flatMap(codeBlocks).filter(({ title }) => title?.startsWith(".github/workflows/"));

test("actionlint accepts every workflow in the manual", () => {
  assert.ok(workflows.length > 0);
  for (const { title, code } of workflows) {
    const { status, stdout } = lint(code);
    assert.deepEqual({ status, stdout }, { status: 0, stdout: "" }, title);
  }
});

test("it would notice a step that is misnamed in a condition", () => {
  const { code } = workflows.find((workflow) => workflow.code.includes("steps.check."));
  assert.match(lint(code.replace("steps.check.", "steps.chek.")).stdout, /"chek" is not defined/);
});
