/** Holds back what was sent to a model until the model's next message proves that it arrived. */
export interface Hold<T> {
  add(actor: string, item: T): void;
  /** Removes and returns everything held for this actor. */
  release(actor: string): T[];
}

export function createHold<T>(): Hold<T> {
  const waiting = new Map<string, T[]>();
  return {
    add(actor, item) {
      const items = waiting.get(actor);
      if (items) items.push(item);
      else waiting.set(actor, [item]);
    },
    release(actor) {
      const items = waiting.get(actor) ?? [];
      waiting.delete(actor);
      return items;
    },
  };
}
