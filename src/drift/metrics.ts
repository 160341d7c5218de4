import { InputError } from "../input/error.ts";
import { DEFAULT_WINDOW, type Options, type Point } from "./types.ts";

/** Stock and track after each write, given whether each was aligned. */
export function driftCurve(aligned: readonly boolean[], window = DEFAULT_WINDOW): Point[] {
  resolveWindow({ window });
  let drifted = 0;
  let recent = 0;
  return aligned.map((isAligned, at) => {
    if (!isAligned) {
      drifted++;
      recent++;
    }
    if (aligned[at - window] === false) recent--;
    return { aligned: isAligned, stock: drifted / (at + 1), track: recent / Math.min(at + 1, window) };
  });
}

/** Whether track came back to 0 after rising. Null if it never rose. */
export function hasRecovered(curve: readonly Point[]): boolean | null {
  const rise = curve.findIndex((point) => point.track > 0);
  return rise < 0 ? null : curve.slice(rise).some((point) => point.track === 0);
}

export function resolveWindow({ window = DEFAULT_WINDOW }: Options): number {
  if (Number.isInteger(window) && window >= 1) return window;
  throw new InputError(`The window must be a whole number of writes, 1 or more, not ${window}.`);
}
