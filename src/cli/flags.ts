import { InvalidArgumentError } from "commander";

export function integerFlag(min: number, max?: number): (text: string) => number {
  return boundedFlag("a whole number", /^[+-]?\d+$/, min, max);
}

export function numberFlag(min: number, max?: number): (text: string) => number {
  return boundedFlag("a number", /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i, min, max);
}

/** Gathers the values of a flag that may be given several times. */
export function repeatFlag(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function boundedFlag(kind: string, shape: RegExp, min: number, max?: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (shape.test(text.trim()) && value >= min && value <= (max ?? Number.MAX_SAFE_INTEGER)) return value;
    throw new InvalidArgumentError(
      `Give ${kind} ${max === undefined ? `of ${min} or more` : `from ${min} to ${max}`}.`,
    );
  };
}
