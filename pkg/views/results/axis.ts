/**
 * An axis on which a /8 and a /28 can both be seen. The ranges' edges cut it into stretches, and each
 * is as wide as the logarithm of its size, so that order, nesting and overlap stay true.
 */

import type { AddressBlock } from "../../index.ts";

/** Shares of the axis, from 0 to 1. */
export interface Extent {
  from: number;
  to: number;
}

export type Axis = (block: AddressBlock) => Extent;

interface Stop {
  edge: bigint;
  position: number;
}

/** In bits. A gap between ranges gets the least width, and no stretch of IPv6 more than all of IPv4. */
const LEAST_WIDTH = 3;
const MOST_WIDTH = 32;

export function axisOf(blocks: readonly AddressBlock[]): Axis {
  // An address within a range cuts nothing, so that ranges of one size are drawn alike.
  const stops = stopsOf(blocks.filter((block) => block.hostBits > 0 || block.inside === undefined));
  const length = stops.at(-1)?.position ?? 1;
  return (block) => {
    const [start, end] = edges(block);
    return { from: position(stops, start) / length, to: position(stops, end) / length };
  };
}

function stopsOf(blocks: readonly AddressBlock[]): Stop[] {
  const openings = new Map<bigint, number>();
  for (const [start, end] of blocks.map(edges)) {
    openings.set(start, (openings.get(start) ?? 0) + 1);
    openings.set(end, (openings.get(end) ?? 0) - 1);
  }
  const stops: Stop[] = [];
  let depth = 0;
  for (const [edge, opened] of [...openings].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const previous = stops.at(-1);
    const width = previous && depth > 0 ? Math.min(bits(edge - previous.edge), MOST_WIDTH) : 0;
    stops.push({ edge, position: previous ? previous.position + LEAST_WIDTH + width : 0 });
    depth += opened;
  }
  return stops;
}

/** Within a stretch the scale is logarithmic too, which parts the first address from the tenth. */
function position(stops: Stop[], edge: bigint): number {
  const before = stops.findLast((stop) => stop.edge <= edge);
  const after = stops.find((stop) => stop.edge > edge);
  if (!before || !after) return before?.position ?? 0;
  const share = bits(edge - before.edge) / bits(after.edge - before.edge);
  return before.position + share * (after.position - before.position);
}

function bits(size: bigint): number {
  return Math.log2(Number(size) + 1);
}

function edges({ first, last }: AddressBlock): [bigint, bigint] {
  return [BigInt(first), BigInt(last) + 1n];
}
