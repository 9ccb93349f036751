// The command line's formats, and that users' text stays text in all of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "kubeplumb";
import {
  BROKEN_KUBEADM,
  CLI,
  codeBlocks,
  KUBEADM,
  kubeplumb,
  RESOLV_CONF,
  run,
  scratch,
} from "./support.mjs";

const ESCAPE = "\x1b";
const folder = scratch({ "my specs/a,b.yaml": BROKEN_KUBEADM, "resolv.conf": RESOLV_CONF });
const both = (format) => kubeplumb(folder, ["check", "my specs", "resolv.conf", "--format", format]).stdout;
const textFor = (input, flags = "") => kubeplumb(folder, `check - ${flags}`, { input }).stdout;

/** The source line and the line of carets under it. */
const excerpt = (output) => output.match(/^ +\d+ \| (.*)\n +\| ( *\^+)/m).slice(1);

test("text marks the value at fault, and then gives the derived values", () => {
  const output = textFor(BROKEN_KUBEADM);
  assert.match(output, /^error\[network\/malformed-range\]: .*\n +--> <stdin>:5:18\n/);
  assert.deepEqual(excerpt(output), ["  serviceSubnet: 10.32.0.0/33", "                 ^^^^^^^^^^^^"]);
  assert.match(output, /Pod CIDR +10\.244\.0\.0\/16 +<stdin>:6\n/);
  assert.match(output, /\nkubeadm refuses this +1 error.*\n$/);
});

test("a failure's conclusion comes first, as docs/errors.md shows it", () => {
  const [line, conclusion] = codeBlocks("errors.md").map(({ code }) => code);
  const output = textFor(line);
  assert.ok(output.startsWith(conclusion), output);
  assert.match(output, /\nLikeliest cause: No Service has that name.*\n\nThis output shows a failure/);
});

test("--quiet leaves the values out, and --why gives their reasons", () => {
  const { because } = analyze({ files: [{ text: KUBEADM }] }).clusters[0].apiServiceIp;
  assert.match(textFor(KUBEADM, "--quiet"), /^No problems.*\n$/);
  assert.ok(!textFor(KUBEADM).includes(because));
  assert.ok(textFor(KUBEADM, "--why").includes(because));
});

test("carets stay in place after tabs and wide characters, and in UTF-16", () => {
  const saved = Buffer.from("\ufeffnameserver 192.0.2.1\r\nsearch\tlocalhost\r\n", "utf16le");
  assert.deepEqual(excerpt(textFor(saved, "--ignore input")), ["search    localhost", "          ^^^^^^^^^"]);
  const wide = `${KUBEADM.split("networking")[0]}networking: {serviceSubnet: /*}\n`.replace(
    "{",
    "{dnsDomain: 例, ",
  );
  assert.match(textFor(wide), /\| networking: \{dnsDomain: 例, serviceSubnet: \/\*\}\n +\| {44}\^\^ /);
});

test("a very long line is cut around the fault", () => {
  const spec = {
    apiVersion: "kubeadm.k8s.io/v1beta4",
    kind: "ClusterConfiguration",
    clusterName: "a".repeat(9000),
  };
  const [line, carets] = excerpt(
    textFor(JSON.stringify({ ...spec, networking: { serviceSubnet: "10.32.0.0/33" } }), "-q"),
  );
  assert.ok(line.length < 200);
  assert.match(line.slice(carets.indexOf("^"), carets.length), /^"?10\.32\.0\.0\/33"?$/);
});

test("a line that holds a secret is not shown", () => {
  const output = textFor("kubeadm init --token abcdef.0123456789abcdef --service-cidr 10.32.0.0/33\n");
  assert.match(output, /1 \| \(not shown/);
  assert.doesNotMatch(output, /0123456789abcdef/);
});

test("colour is for terminals, unless NO_COLOR or --color says otherwise", () => {
  const terminal = [
    "--import",
    "data:text/javascript,process.stdout.isTTY=true",
    CLI,
    "check",
    "resolv.conf",
  ];
  const hasColor = (args, env) =>
    run(folder, process.execPath, args, { env: { TERM: "xterm", ...env } }).includes(ESCAPE);
  assert.equal(hasColor(terminal), true);
  assert.equal(hasColor(terminal, { NO_COLOR: "1" }), false);
  assert.equal(hasColor([...terminal, "--color", "never"]), false);
  assert.equal(hasColor([CLI, "check", "resolv.conf"]), false);
  assert.equal(hasColor([CLI, "check", "resolv.conf", "--color", "always"]), true);
});

test("SARIF has true lines and columns, and describes its rules", () => {
  const { version, runs } = JSON.parse(both("sarif"));
  const [{ results, tool, columnKind }] = runs;
  const seen = results.map(({ ruleIndex, level, locations: [{ physicalLocation }] }) => [
    tool.driver.rules[ruleIndex].id,
    level,
    physicalLocation.artifactLocation.uri,
    physicalLocation.region,
  ]);
  assert.deepEqual([version, columnKind], ["2.1.0", "utf16CodeUnits"]);
  assert.deepEqual(seen, [
    [
      "network/malformed-range",
      "error",
      "my%20specs/a%2Cb.yaml",
      { startLine: 5, startColumn: 18, endLine: 5, endColumn: 30 },
    ],
    [
      "resolv/search-localhost",
      "warning",
      "resolv.conf",
      { startLine: 2, startColumn: 8, endLine: 2, endColumn: 17 },
    ],
  ]);
});

test("GitHub gets one annotation for each problem", () => {
  assert.deepEqual(both("github").match(/^::.*?::/gm), [
    "::error file=my specs/a%2Cb.yaml,line=5,endLine=5,col=18,endColumn=29,title=network/malformed-range::",
    "::warning file=resolv.conf,line=2,endLine=2,col=8,endColumn=16,title=resolv/search-localhost::",
  ]);
});

test("control characters and workflow commands in names and values stay text", () => {
  const name = "::add-mask::a\n::error::b\x1b[2J.yaml";
  const text = `${BROKEN_KUBEADM.replace("/33", "/33 # ##[error]c \u202e")}clusterName: "\\e]0;d\\a\\x9b\\n::stop-commands::e"\n`;
  const odd = scratch({
    [name]: text,
    "resolv.conf": `nameserver 192.0.2.1\nsearch localhost a\x1b[31m\rb\n`,
  });
  for (const format of ["text", "json", "sarif", "github"]) {
    const { stdout } = kubeplumb(odd, ["check", name, "resolv.conf", "--why", "--format", format]);
    assert.match(stdout, /malformed-range/);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]|##\[/u, format);
    assert.doesNotMatch(stdout, /^\s*::(?!(error|warning|notice) file=)/m, format);
    if (format === "json") assert.equal(JSON.parse(stdout).inputs[0].file, name);
  }
  assert.doesNotMatch(kubeplumb(folder, ["check", name]).stderr.trimEnd(), /\p{Cc}/u);
});
