/**
 * The fields for an installer's version and its upgrade. Each is kept as "1.36" until it is known which
 * installer that is for, and from then on as "kops=1.36 kubeadm=1.34".
 */

export const VERSION_OPTIONS = ["toolVersion", "upgradeTo"] as const;

export type VersionOption = (typeof VERSION_OPTIONS)[number];

/** `undefined` for a version that is for any installer. */
export function byTool(option = ""): Record<string, string> | undefined {
  if (!/^[\w-]+=\S*( [\w-]+=\S*)*$/.test(option)) return undefined;
  const pairs = option.split(" ").map((pair) => pair.split(/=(.*)/, 2));
  return Object.fromEntries(pairs);
}

export function versionFor(option: string | undefined, tool: string | undefined): string {
  const versions = byTool(option);
  if (!versions) return option ?? "";
  return (tool !== undefined && Object.hasOwn(versions, tool) && versions[tool]) || "";
}

/** The option after `version` is typed for `tool`. */
export function withVersion(option: string | undefined, tool: string | undefined, version: string): string {
  const word = version.replace(/[\s=]/g, "");
  if (tool === undefined) return word;
  return Object.entries({ ...byTool(option), [tool]: word })
    .filter(([, given]) => given !== "")
    .map((pair) => pair.join("="))
    .join(" ");
}
