// What CoreDNS talks to: upstream servers, an API server, and a tap on the way from the pod.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { addressRecord, decode, encodeReply } from "./wire.mjs";
import { API_PORT, COREDNS_PORT, DNS_ADDRESS, OBJECTS, POD_ADDRESS, UPSTREAMS } from "./world.mjs";

async function listen(address, port, onMessage) {
  const socket = createSocket("udp4");
  socket.on("message", (message, from) =>
    onMessage(message, (reply) => socket.send(reply, from.port, from.address)),
  );
  await once(socket.bind(port, address), "listening");
  return socket.unref();
}

function answerOf(zone, name) {
  const above = name.split(".").map((_, index, labels) => ["*", ...labels.slice(index + 1)].join("."));
  return zone[[name, ...above].find((key) => key in zone)] ?? "NXDOMAIN";
}

/** `onQuery` is told which server was asked. */
export async function startUpstreams(onQuery) {
  for (const [server, zone] of Object.entries(UPSTREAMS).filter(([, zone]) => zone !== "unreachable")) {
    const [address, port = 53] = server.split(":");
    await listen(address, Number(port), (message, send) => {
      const query = decode(message);
      const answer = answerOf(zone, query.name.toLowerCase());
      onQuery(server, query);
      if (!Array.isArray(answer))
        return send(encodeReply(query, answer === "NODATA" ? "NOERROR" : answer, []));
      const records = answer.map((address) => addressRecord(query.name, address));
      send(
        encodeReply(
          query,
          "NOERROR",
          records.filter(({ type }) => type === query.type),
        ),
      );
    });
  }
}

/** Passes the pod's queries to CoreDNS, from the pod's address, and tells `onQuery` and `onReply` of each. */
export async function startTap(onQuery, onReply) {
  let previous;
  await listen(DNS_ADDRESS, 53, (message, send) => {
    const query = decode(message);
    onQuery(query);
    // Of two different failures glibc goes by the first to arrive, so a name's replies keep their order.
    const before = previous?.name === query.name && previous.delivered;
    const delivered = Promise.all([askCoreDns(message), before]).then(([{ code, answers }]) => {
      onReply(query, code, answers);
      // This release alone leaves a rewritten question in its reply. Later ones restore it, as this does.
      send(encodeReply(query, code, answers));
    });
    previous = { name: query.name, delivered };
  });
}

async function askCoreDns(message) {
  const socket = await listen(POD_ADDRESS, 0, () => {});
  socket.send(message, COREDNS_PORT, "127.0.0.1");
  const [reply] = await once(socket, "message");
  socket.close();
  return decode(reply);
}

const KINDS = { services: "Service", namespaces: "Namespace", pods: "Pod", endpointslices: "EndpointSlice" };

function apiReply(path) {
  if (path === "/version") return { major: "1", minor: "22", gitVersion: "v1.22.0" };
  const kind = KINDS[path.split("/").at(-1)];
  if (!kind) return { kind: "APIResourceList", groupVersion: path.replace("/apis/", ""), resources: [] };
  const items = OBJECTS.filter((object) => object.kind === kind);
  return { apiVersion: items[0].apiVersion, kind: `${kind}List`, metadata: { resourceVersion: "1" }, items };
}

export async function startApiServer() {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    response.writeHead(200, { "content-type": "application/json" });
    if (searchParams.has("watch")) response.flushHeaders();
    else response.end(JSON.stringify(apiReply(pathname)));
  });
  await once(server.listen(API_PORT, "127.0.0.1"), "listening");
  server.unref();
}
