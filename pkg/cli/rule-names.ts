// Finds rules by the names that users type.
import { type RulePage, rules } from "../node.ts";
import { Misuse } from "./exit.ts";

/** The rule with this id, or every rule of this family. */
export function rulesNamed(name: string): RulePage[] {
  const all = rules();
  const named = all.filter(({ id }) => id === name || id.startsWith(name.replace(/\/?$/, "/")));
  if (named.length > 0) return named;

  const words = name.toLowerCase().split(/[/-]/);
  const sharedWords = ({ id }: RulePage) => id.split(/[/-]/).filter((word) => words.includes(word)).length;
  const nearest = all.filter(sharedWords).sort((a, b) => sharedWords(b) - sharedWords(a))[0];
  const hint = nearest ? ` The nearest is \`${nearest.id}\`.` : "";
  throw new Misuse(`there is no rule \`${name}\`.${hint} \`kubeplumb explain\` lists them all.`);
}
