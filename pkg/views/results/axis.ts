/**
 * An axis on which a /8 and a /28 can both be seen. Ranges nest or lie apart, so each shares out its own
 * width among what it holds, by the logarithm of their sizes. Order, nesting and overlap stay true.
 */

import type { AddressBlock } from "../../index.ts";

/** Shares of the axis, from 0 to 1. */
export interface Extent {
  from: number;
  to: number;
}

export type Axis = Map<AddressBlock, Extent>;

/** A block and all that it holds, or a gap between blocks. */
interface Stretch {
  bits: number;
  blocks: AddressBlock[];
}

/** In bits. An address gets the least width, and no range of IPv6 much more than all of IPv4. */
const LEAST_WIDTH = 3;
const MOST_WIDTH = 40;

/** `blocks` are of one family, in the report's order: by address, wider ones first. */
export function axisOf(blocks: AddressBlock[]): Axis {
  const axis: Axis = new Map();
  shareOut(axis, { from: 0, to: 1 }, stretches(blocks, undefined));
  return axis;
}

function shareOut(axis: Axis, room: Extent, parts: Stretch[]): void {
  const scale = (room.to - room.from) / parts.reduce((sum, part) => sum + part.bits, 0);
  let from = room.from;
  for (const { bits, blocks } of parts) {
    const extent = { from, to: from + bits * scale };
    const [outer, ...inner] = blocks;
    from = extent.to;
    if (!outer) continue;
    axis.set(outer, extent);
    shareOut(axis, extent, stretches(inner, outer));
  }
}

function stretches(blocks: AddressBlock[], parent: AddressBlock | undefined): Stretch[] {
  const found: Stretch[] = [];
  const addGap = (size: bigint) =>
    size > 0n && found.push({ bits: parent ? width(size) : LEAST_WIDTH, blocks: [] });
  let next = BigInt((parent ?? blocks[0])?.first ?? 0);
  for (const block of blocks) {
    const first = BigInt(block.first);
    if (first >= next) {
      addGap(first - next);
      next = BigInt(block.last) + 1n;
      found.push({ bits: width(next - first), blocks: [] });
    }
    found.at(-1)?.blocks.push(block);
  }
  if (parent) addGap(BigInt(parent.last) + 1n - next);
  return found;
}

function width(size: bigint): number {
  return Math.min(LEAST_WIDTH + Math.log2(Number(size)), MOST_WIDTH);
}
