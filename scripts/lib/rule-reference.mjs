// docs/rules.md, from the rules' own declarations.
export const RULE_REFERENCE = "docs/rules.md";

const INTRODUCTION = `# Rules

<!-- Generated from the rules in src/. Change a rule there, and run \`npm run docs\`. -->

An \`error\` means that a real program refuses the input, or that breakage is certain; a \`warning\`, that harm
is likely; \`info\` is worth knowing. \`kubeplumb explain RULE\` prints a rule's page in the terminal, and
[a flag or a comment](cli.md#silencing-a-rule) switches it off.`;

export function ruleReference(rules) {
  const index = ["| rule | severity | finds |", "| --- | --- | --- |", ...rules.map(indexRow)].join("\n");
  return `${[INTRODUCTION, index, ...rules.map(page)].join("\n\n")}\n`;
}

function indexRow({ id, severity, summary }) {
  return `| [${id}](#${id.replace(/[^\w-]/g, "")}) | ${severity} | ${summary.replaceAll("|", "\\|")} |`;
}

function page({ id, severity, summary, explanation, faulty, sound, hasFix, source, upstream }) {
  const examples = [example("Reported", faulty), example("Not reported", sound)];
  const facts = [hasFix ? "Has a fix" : "No fix", `[Source](../${source})`, upstream ?? []]
    .flat()
    .join(" · ");
  return [`## ${id}`, `**${severity}**: ${summary}`, facts, explanation, ...examples].join("\n\n");
}

function example(title, { text, options }) {
  const [old] = JSON.parse(options).baseline ?? [];
  if (old) return `${title}, from the baseline\n\n${fenced(old.text)}\n\nto\n\n${fenced(text)}`;
  return `${title}${options === "{}" ? "" : `, with \`${options}\``}:\n\n${fenced(text)}`;
}

function fenced(text) {
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return `${fence}text\n${text.trimEnd()}\n${fence}`;
}
