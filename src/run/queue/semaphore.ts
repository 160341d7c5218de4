export interface Turns {
  /** Waits until `name` may go on. */
  take(name: string): Promise<void>;
  /** Does nothing if `name` holds no turn. */
  end(name: string): void;
}

/** Lets at most `size` names hold a turn at once, in the order in which they asked. */
export function openTurns(size: number): Turns {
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
    take: (name) =>
      new Promise((go) => {
        waiting.set(name, go);
        admit();
      }),
    end(name) {
      waiting.delete(name);
      holding.delete(name);
      admit();
    },
  };
}
