import { isRecord } from "../input/json.ts";

// Each value is stored once, on a line `{"n":7,"is":…}`, and `{"$":7}` then stands for it. Values are numbered, and
// strings are never split, so that masking a secret in the stored text breaks no reference and misses no secret.

const MIN_SHARED_LENGTH = 48;
const DOLLARS = /^\$+$/;

/** Returns a function that gives a value's number, and writes its line if it is new. */
export function openValueWriter(write: (text: string) => void): (value: unknown) => number {
  const numbers = new Map<string, number>();
  let count = 0;

  function store(value: unknown): number {
    const json = JSON.stringify(value);
    const known = numbers.get(json);
    if (known !== undefined) return known;
    const stored = typeof value === "string" ? json : JSON.stringify(shareStrings(value));
    // The prefix keeps a stored form apart from a value that only looks like one.
    let number = numbers.get(`=${stored}`);
    if (number === undefined) {
      number = count++;
      write(`{"n":${number},"is":${stored}}\n`);
      if (typeof value !== "string") numbers.set(`=${stored}`, number);
    }
    numbers.set(json, number);
    return number;
  }

  function shareStrings(value: unknown): unknown {
    if (typeof value === "string") return value.length < MIN_SHARED_LENGTH ? value : { $: store(value) };
    if (Array.isArray(value)) return value.map(shareStrings);
    if (!isRecord(value)) return value;
    // Clients move `cache_control` to the newest message, which would make an old one look new.
    const fields = Object.entries(value).filter(([key]) => key !== "cache_control");
    return Object.fromEntries(fields.map(([key, field]) => [DOLLARS.test(key) ? `${key}$` : key, shareStrings(field)]));
  }

  return store;
}

/** Replaces the references in a stored value. It throws if one names a value that `find` cannot give. */
export function restoreValue(stored: unknown, find: (number: unknown) => unknown): unknown {
  if (Array.isArray(stored)) return stored.map((item) => restoreValue(item, find));
  if (!isRecord(stored)) return stored;
  if ("$" in stored) return find(stored.$);
  return Object.fromEntries(
    Object.entries(stored).map(([key, field]) => [DOLLARS.test(key) ? key.slice(1) : key, restoreValue(field, find)]),
  );
}
