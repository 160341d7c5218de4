import { canonicalJson, hashOf } from "../input/hash.ts";
import type { StoredTask } from "./run-file.ts";

/** Makes this the stored task's answer key, and keeps the old one in `earlierKeys`. False if the key is unchanged. */
export function adoptKey(stored: StoredTask, answers: { key: unknown }): boolean {
  const key = keyHash(answers);
  if (key === stored.key) return false;
  stored.earlierKeys.push(stored.key);
  stored.key = key;
  return true;
}

export function keyHash({ key }: { key: unknown }): string {
  return hashOf(canonicalJson(key));
}
