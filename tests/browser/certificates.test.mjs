import assert from "node:assert/strict";
import { test } from "node:test";
import { KUBEADM, visit } from "./playground.mjs";

/** As `openssl x509 -text` shows what `openssl req -x509` makes. */
const SELF_SIGNED = `Certificate:
    Data:
        Subject: CN = k8s.example.com
        X509v3 extensions:
            X509v3 Basic Constraints: critical
                CA:TRUE
            X509v3 Subject Alternative Name:
                DNS:k8s.example.com
`;

const outcome = (site) => site.section("sans").locator(".kp-outcome").textContent();
const standing = (site) => site.page.locator(".kp-comparison").getAttribute("data-tone");

test("a self-signed certificate is tested, alone or beside a spec, and can be taken for the API server's", async (t) => {
  const site = await visit(t);
  await site.paste(SELF_SIGNED);
  await site.set("verify", "kubernetes.default");
  assert.match(await outcome(site), /does not verify/);

  await site.pasteOverAll(`${KUBEADM}\n$ openssl x509 -in server.crt -noout -text\n${SELF_SIGNED}`);
  assert.match(await outcome(site), /does not verify/);
  await site.page.locator(".pieces select").last().selectOption("api-server-certificate");
  await site.settled();
  assert.equal(await standing(site), "error");
  await site.set("verify", "api.example.com");
  assert.match(await outcome(site), /apiServer\.certSANs.*kubeadm init phase certs apiserver/);
});

test("neither an error line nor a shortened list is green", async (t) => {
  const site = await visit(t);
  await site.paste(`${KUBEADM}\nx509: certificate is valid for 10.32.0.1, not 203.0.113.7\n`);
  assert.equal(await standing(site), "error");
  await site.pasteOverAll(`${KUBEADM}\nX509v3 Subject Alternative Name:\n    DNS:kubernetes, ...\n`);
  assert.equal(await standing(site), "unknown");
  assert.notEqual(await site.section("verdict").getAttribute("data-tone"), "ok");
});
