// npm start [-- [--dev] [--port N] [--host ADDRESS]]
// Builds the playground and serves it. With --dev, the page reloads as www/ and pkg/ change.
import { main } from "./lib/shell.mjs";
import { build, readArguments } from "./lib/targets.mjs";

await main(async () => {
  const { values } = readArguments({ port: { type: "string" }, host: { type: "string" } });
  await build(values.dev ? "package" : "site");
  const { createServer, preview } = await import("vite");
  const address = { port: values.port && Number(values.port), host: values.host };
  const server = values.dev
    ? await (await createServer({ server: address })).listen()
    : await preview({ preview: address });
  server.printUrls();
});
