import { type Child, h } from "../dom.ts";
import { prose } from "../text.ts";
import { command, ownerTag, section, shortened } from "./parts.ts";
import type { Scene } from "./scene.ts";

/** What had to be supposed. A command follows the assumptions that its output would settle. */
export function assumptions(scene: Scene): Child {
  const { assumptions, nextCommands } = scene.report;
  if (assumptions.length === 0) return undefined;
  const settled = new Set(nextCommands.flatMap((next) => next.settles));
  const all = [
    ...nextCommands.map((next) => ({ indexes: next.settles, run: next.command })),
    ...[...assumptions.keys()]
      .filter((index) => !settled.has(index))
      .map((index) => ({ indexes: [index], run: "" })),
  ];
  const [shown, more] = shortened(scene, "assumptions", all, 12);
  const items = shown.map(({ indexes, run }) =>
    h(
      "li",
      {},
      indexes.map((index) => h("p", {}, prose(assumptions[index] ?? ""), owners(scene, index))),
      run && command(scene, run),
    ),
  );
  const aside = nextCommands.length > 0 && "paste a command's output to know";
  const heading = { name: "assumptions", title: "Assumptions", aside } as const;
  return section(scene, heading, h("ul.kp-assumptions", {}, items), more);
}

function owners(scene: Scene, assumption: number): Child {
  const { clusters } = scene.report;
  const own = clusters.flatMap(({ assumptions }, index) => (assumptions.includes(assumption) ? index : []));
  if (own.length > 2 && own.length === clusters.length)
    return [" ", h("small.kp-owner", {}, "every cluster")];
  return clusters.length > 1 && own.map((index) => [" ", ownerTag(scene, index)]);
}
