export interface Semaphore {
  /** Waits until `name` may go on. */
  acquire(name: string): Promise<void>;
  /** Frees the place of `name`, if it holds one. */
  release(name: string): void;
}

/** Lets at most `size` names hold a place at once, in the order in which they asked. */
export function openSemaphore(size: number): Semaphore {
  const holding = new Set<string>();
  const waiting = new Map<string, () => void>();
  const admit = (): void => {
    for (const [name, go] of waiting) {
      if (holding.size >= size) return;
      waiting.delete(name);
      holding.add(name);
      go();
    }
  };
  return {
    acquire: (name) =>
      new Promise((go) => {
        waiting.set(name, go);
        admit();
      }),
    release(name) {
      waiting.delete(name);
      holding.delete(name);
      admit();
    },
  };
}
