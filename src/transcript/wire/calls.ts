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
  /** Returns a function for the calls in one request's history, in order. A call that no reply held is added as implicit. */
  openHistory(time: string): (use: Use, actor: string) => { call: TrackedCall; isNew: boolean };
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

  /** A client may tidy a call's arguments before it sends them back, and may give the call an id of its own. */
  function takeUnrepeated(use: Use): TrackedCall | undefined {
    const content = formatContent(use);
    const call =
      unrepeated.findLast((each) => each.id === use.id && each.content === content) ??
      unrepeated.findLast((each) => each.id !== undefined && each.id === use.id) ??
      unrepeated.find((each) => each.content === content) ??
      unrepeated.find((each) => each.id === undefined && each.event.name === use.name);
    if (call) unrepeated.splice(unrepeated.indexOf(call), 1);
    return call;
  }

  return {
    add(use, actor, time) {
      const call = create(use, actor, time);
      unrepeated.push(call);
      return call;
    },
    openHistory(time) {
      const counts = new Map<TrackedCall[], number>();
      return (use, actor) => {
        const form = forms.get(use) ?? `${use.id}\n${formatContent(use)}`;
        const calls = repeated.get(form) ?? [];
        const nth = counts.get(calls) ?? 0;
        forms.set(use, form);
        repeated.set(form, calls);
        counts.set(calls, nth + 1);
        const known = calls[nth] ?? takeUnrepeated(use);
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
