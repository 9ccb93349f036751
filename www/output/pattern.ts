/** Matches each of `texts` as it stands, in any case and with either kind of line end. The longest wins. */
export function patternOf(texts: readonly string[]): RegExp {
  const escaped = [...texts]
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\r?\n/g, "\\r?\\n"));
  return new RegExp(escaped.join("|"), "gi");
}
