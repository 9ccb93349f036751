// One line on a terminal that tells how far a long run has got.
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import type { Progress } from "../folder/find.ts";

const STANDARD_ERROR = 2;
const CLEAR_LINE = "\r\x1b[K";

/** In milliseconds. A run that ends sooner shows nothing. */
const FIRST_AFTER = 500;
const EVERY = 100;

const STEPS = { reading: "Reading", checking: "Checking" };

/** The line is gone when `work` ends, in whichever way. */
export function withProgress<T>(work: (onProgress?: (progress: Progress) => void) => T): T {
  if (!isatty(STANDARD_ERROR) || process.env.TERM === "dumb") return work();
  let [next, isShown] = [FIRST_AFTER, false];
  try {
    return work(({ step, done, total }) => {
      if (performance.now() < next) return;
      [next, isShown] = [performance.now() + EVERY, true];
      show(total > 1 ? `${STEPS[step]} ${done} of ${total} files` : STEPS[step]);
    });
  } finally {
    if (isShown) show("");
  }
}

/** The work holds the event loop, so the write cannot wait for it. */
function show(text: string): void {
  try {
    writeSync(STANDARD_ERROR, CLEAR_LINE + text);
  } catch {
    // A terminal that takes nothing now only misses this update.
  }
}
