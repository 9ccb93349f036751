import { type Child, h } from "../dom.ts";
import { prose } from "../text.ts";
import { command, section, shortened } from "./parts.ts";
import type { Scene } from "./scene.ts";

/** What had to be supposed. A command follows the assumptions that its output would settle. */
export function assumptions(scene: Scene): Child {
  const { assumptions, nextCommands } = scene.report;
  if (assumptions.length === 0) return undefined;
  const settled = new Set(nextCommands.flatMap((next) => next.settles));
  const all = [
    ...nextCommands.map((next) => ({
      texts: next.settles.flatMap((index) => assumptions[index] ?? []),
      run: next.command,
    })),
    ...assumptions
      .filter((_, index) => !settled.has(index))
      .map((text) => ({ texts: [text], run: undefined })),
  ];
  const [shown, more] = shortened(scene, "assumptions", all, 12);
  const items = shown.map(({ texts, run }) =>
    h(
      "li",
      {},
      texts.map((text) => h("p", {}, prose(text))),
      run && command(scene, run),
    ),
  );
  const aside = nextCommands.length > 0 && "paste a command's output to know";
  const heading = { name: "assumptions", title: "Assumptions", aside } as const;
  return section(scene, heading, h("ul.kp-assumptions", {}, items), more);
}
