/**
 * An axis on which a /8 and a /28 can both be seen. The blocks' edges cut it into stretches, and each
 * is as wide as the logarithm of its size, so that order, nesting and overlap stay true.
 */

interface Block {
  first: string;
  last: string;
}

/** Shares of the axis, from 0 to 1. */
export interface Extent {
  from: number;
  to: number;
}

export type Axis = (block: Block) => Extent;

/** A single address is this many bits wide, and so is a stretch that no block covers. */
const LEAST_WIDTH = 5;

export function axisOf(blocks: readonly Block[]): Axis {
  const openings = new Map<bigint, number>();
  for (const [start, end] of blocks.map(edges)) {
    openings.set(start, (openings.get(start) ?? 0) + 1);
    openings.set(end, (openings.get(end) ?? 0) - 1);
  }
  const stops: { edge: bigint; position: number }[] = [];
  let depth = 0;
  for (const [edge, opened] of [...openings].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const previous = stops.at(-1);
    const bits = previous && depth > 0 ? (edge - previous.edge).toString(2).length : 0;
    stops.push({ edge, position: previous ? previous.position + LEAST_WIDTH + Math.min(bits, 32) : 0 });
    depth += opened;
  }
  const length = stops.at(-1)?.position ?? 1;
  const shares = new Map(stops.map(({ edge, position }) => [edge, position / length]));
  // A block that the axis was not made for is put at the next edge.
  const share = (edge: bigint) =>
    shares.get(edge) ?? (stops.find((stop) => stop.edge > edge)?.position ?? length) / length;
  return (block) => {
    const [start, end] = edges(block);
    return { from: share(start), to: share(end) };
  };
}

function edges({ first, last }: Block): [bigint, bigint] {
  return [BigInt(first), BigInt(last) + 1n];
}
