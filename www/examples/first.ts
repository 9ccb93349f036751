import type { Example } from "./index.ts";

/** The page opens on this one, and the build checks it ahead. */
export const FIRST_EXAMPLE: Example = {
  id: "search-localhost",
  title: "search localhost",
  line: "One word in the node's resolv.conf sends outside names to the pod's own loopback.",
  file: "terminal.txt",
  options: { lookups: "api.example.com" },
};
