/** Orders what several agents did. A subagent's log may be read long after its work, so only its times can place it. */
export interface Timeline {
  /** Moves on to the next event. */
  advance(actor: string, time: string | undefined): void;
  /** Calls `assign` with the place of the current event, once all places are known. */
  mark(assign: (at: number) => void): void;
  /** Marks an item's `at`, and gives the item. */
  place<T extends { at: number }>(item: T): T;
  finish(): void;
}

export function createTimeline(): Timeline {
  const marks: { clock: number; assign(at: number): void }[] = [];
  let mainClock = 0;
  let clock = 0;
  const mark: Timeline["mark"] = (assign) => void marks.push({ clock, assign });
  return {
    advance(actor, time) {
      const stated = (time && Date.parse(time)) || mainClock;
      // The main agent's log is in order, whatever its times say.
      if (actor === "") mainClock = Math.max(mainClock, stated);
      clock = actor === "" ? mainClock : stated;
    },
    mark,
    place(item) {
      mark((at) => {
        item.at = at;
      });
      return item;
    },
    finish() {
      for (const [index, { assign }] of marks.sort((a, b) => a.clock - b.clock).entries()) assign(index + 1);
    },
  };
}

export function sortByPlace<T extends { at: number }>(items: T[]): T[] {
  return items.sort((a, b) => a.at - b.at);
}
