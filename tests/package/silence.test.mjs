// Comments that silence a rule.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "kubeplumb";
import { BROKEN_KUBEADM, KUBEADM, RESOLV_CONF } from "./support.mjs";

const RULE = "network/pods-overlap-services";
const OVERLAPPING = KUBEADM.replace("10.244.0.0/16", "10.32.0.0/17");

const drawn = (...texts) =>
  analyze({ files: texts.map((text) => ({ text })) }).diagnostics.map(({ rule }) => rule);
const above = (key, comment) => OVERLAPPING.replace(`  ${key}`, `  # ${comment}\n  ${key}`);

const SILENCED = {
  "at the end of its line": OVERLAPPING.replace("/17", `/17 # kubeplumb-ignore ${RULE}`),
  "on the line above": above("podSubnet", `kubeplumb-ignore ${RULE}`),
  "above further comments": above("podSubnet", `kubeplumb-ignore ${RULE}\n\n  # The pods.`),
  "at the other side of a disagreement": above("serviceSubnet", `kubeplumb-ignore ${RULE}`),
  "by family, in a list, with a reason": above("podSubnet", "kubeplumb-ignore resolv, network -- a lab"),
  "for the file": `${OVERLAPPING}# kubeplumb-ignore-file ${RULE}\n`,
  "with CRLF": above("podSubnet", `kubeplumb-ignore ${RULE}`).replaceAll("\n", "\r\n"),
};

const STILL_REPORTED = {
  "with no comment": OVERLAPPING,
  "for another line": `# kubeplumb-ignore ${RULE}\n${OVERLAPPING}`,
  "for another rule": above("podSubnet", "kubeplumb-ignore network/subnets-overlap"),
  "that names no rule": above("podSubnet", "kubeplumb-ignore"),
  "that names the rule only in its reason": above("podSubnet", "kubeplumb-ignore resolv -- not network"),
};

for (const [name, text] of Object.entries(SILENCED)) {
  test(`silenced ${name}`, () => assert.deepEqual(drawn(text), []));
}

for (const [name, text] of Object.entries(STILL_REPORTED)) {
  test(`not silenced ${name}`, () => assert.deepEqual(drawn(text), [RULE]));
}

test("a resolv.conf takes either of its comment marks", () => {
  for (const mark of "#;") {
    assert.deepEqual(drawn(RESOLV_CONF.replace("search", `${mark} kubeplumb-ignore resolv\nsearch`)), []);
  }
});

test("a comment holds only for its own file", () => {
  const other = "# kubeplumb-ignore-file network\nnameserver 192.0.2.1\n";
  assert.deepEqual(drawn(BROKEN_KUBEADM, other), ["network/malformed-range"]);
});
