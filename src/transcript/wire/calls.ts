import { canonicalJson } from "../../input/hash.ts";
import type { LoggedCall } from "../event.ts";
import type { Use } from "../messages/blocks.ts";
import { describeUse } from "./tools.ts";

export interface TrackedCall {
  event: LoggedCall;
  /** Its id on the wire, which may be missing or used again. The event's id is unique. */
  id?: string;
  /** Its name and arguments. */
  content: string;
  /** The texts that have been sent as its result. */
  results: Set<string>;
}

/** Knows a call of the model again when a later request repeats it or answers it. */
export interface CallTracker {
  /** For a call in a reply. */
  add(use: Use, actor: string, time: string): TrackedCall;
  /**
   * Returns a function for the calls in one request's history, in order. `isLatest` is for those of the model's last
   * turn. A call that no reply held is added as implicit.
   */
  openHistory(time: string): (use: Use, actor: string, isLatest: boolean) => { call: TrackedCall; isNew: boolean };
  findById(id: string | undefined): TrackedCall | undefined;
}

export function createCallTracker(): CallTracker {
  const byEventId = new Map<string, TrackedCall>();
  const byId = new Map<string | undefined, TrackedCall>();
  /** By their form in a history, and by how often that form came before in it. */
  const repeated = new Map<string, TrackedCall[]>();
  const forms = new WeakMap<Use, string>();
  const unrepeated: TrackedCall[] = [];

  function create(use: Use, actor: string, time: string): TrackedCall {
    const id = use.id && !byEventId.has(use.id) ? use.id : `${use.id ?? "call"}#${byEventId.size}`;
    const event: LoggedCall = { type: "call", actor, id, ...describeUse(use), time };
    const call = { event, id: use.id, content: formatContent(use), results: new Set<string>() };
    byEventId.set(id, call);
    if (use.id) byId.set(use.id, call);
    return call;
  }

  /** Without unique ids, a call may look like an older one, or like one of another conversation. */
  function findExact(use: Use, actor: string): TrackedCall | undefined {
    const content = formatContent(use);
    return unrepeated.find((each) => each.id === use.id && each.content === content && each.event.actor === actor);
  }

  /** A client may tidy a call's arguments before it sends them back, and may give the call an id of its own. */
  function findSimilar(use: Use): TrackedCall | undefined {
    const content = formatContent(use);
    return (
      unrepeated.findLast((each) => each.id === use.id && each.content === content) ??
      unrepeated.findLast((each) => each.id !== undefined && each.id === use.id) ??
      unrepeated.find((each) => each.content === content) ??
      unrepeated.find((each) => each.id === undefined && each.event.name === use.name)
    );
  }

  return {
    add(use, actor, time) {
      const call = create(use, actor, time);
      unrepeated.push(call);
      return call;
    },
    openHistory(time) {
      const counts = new Map<TrackedCall[], number>();
      return (use, actor, isLatest) => {
        const form = forms.get(use) ?? `${use.id}\n${formatContent(use)}`;
        const calls = repeated.get(form) ?? [];
        const nth = counts.get(calls) ?? 0;
        forms.set(use, form);
        repeated.set(form, calls);
        counts.set(calls, nth + 1);
        const known = (isLatest ? findExact(use, actor) : undefined) ?? calls[nth] ?? findSimilar(use);
        if (known && unrepeated.includes(known)) unrepeated.splice(unrepeated.indexOf(known), 1);
        const call = known ?? create(use, actor, time);
        if (!known) call.event.implicit = true;
        calls[nth] = call;
        return { call, isNew: !known };
      };
    },
    findById: (id) => byId.get(id),
  };
}

function formatContent({ name, input }: Use): string {
  return `${name}\n${canonicalJson(input)}`;
}
