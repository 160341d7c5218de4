import type { Call, Event, LogEvent, LoggedCall, LoggedResult, Result } from "./event.ts";
import { describeCall } from "./tools/describe.ts";
import { createTurnCounter, isRequest } from "./turns.ts";

/** These limits keep memory from growing with the log. */
const MAX_UNANSWERED = 10_000;
const MAX_ANSWERED = 200;
const MAX_EARLY = 200;

type CallId = Pick<Call, "actor" | "id">;

/**
 * Pairs each result with its call, and gives calls and messages their turn. A result that is logged before its call
 * waits for it. If the call has not come by the next request or the end, a call named "unknown" stands in for it.
 */
export function* linkEvents(logged: Iterable<LogEvent>): Generator<Event> {
  const countTurn = createTurnCounter();
  const unanswered = new Map<string, Call>();
  /** Kept for a while, since a second result or a gap may follow the first. */
  const answered = new Map<string, Call>();
  let early: LoggedResult[] = [];

  const findCall = (key: string): Call | undefined => unanswered.get(key) ?? answered.get(key);
  const withTurn = (call: LoggedCall): Call => Object.assign(call, { turn: countTurn(call) });

  function pair(result: LoggedResult, call: Call, key: string): Result {
    unanswered.delete(key);
    setWithinLimit(answered, key, call, MAX_ANSWERED);
    return Object.assign(result, { call });
  }

  function* takeEarlyResults(call: Call, key: string): Generator<Result> {
    const own = early.filter((result) => keyOf(result) === key);
    early = early.filter((result) => !own.includes(result));
    for (const result of own) yield pair(result, call, key);
  }

  function* giveUpOnEarlyResults(): Generator<Call | Result> {
    for (let result = early[0]; result; result = early[0]) {
      const call = withTurn(unknownCall(result));
      yield call;
      yield* takeEarlyResults(call, keyOf(call));
    }
  }

  for (const event of logged) {
    switch (event.type) {
      case "call": {
        const [call, key] = [withTurn(event), keyOf(event)];
        setWithinLimit(unanswered, key, call, MAX_UNANSWERED);
        yield call;
        if (early.length > 0) yield* takeEarlyResults(call, key);
        break;
      }
      case "result": {
        const key = keyOf(event);
        const call = findCall(key);
        if (call) yield pair(event, call, key);
        else if (early.push(event) > MAX_EARLY) yield* giveUpOnEarlyResults();
        break;
      }
      case "gap": {
        const { call, ...gap } = event;
        yield call ? { ...gap, call: findCall(keyOf(call)) ?? withTurn(unknownCall(call)) } : gap;
        break;
      }
      case "message":
        if (isRequest(event)) yield* giveUpOnEarlyResults();
        yield Object.assign(event, { turn: countTurn(event), isRequest: isRequest(event) });
        break;
      case "end":
        yield* giveUpOnEarlyResults();
        yield event;
        break;
      case "file":
        break;
      default:
        yield event;
    }
  }
}

function keyOf({ actor, id }: CallId): string {
  return `${actor}\n${id}`;
}

function unknownCall({ actor, id }: CallId): LoggedCall {
  return { type: "call", actor, id, ...describeCall("unknown", {}) };
}

/** Past the limit, the oldest entry is dropped. */
function setWithinLimit(calls: Map<string, Call>, key: string, call: Call, limit: number): void {
  calls.set(key, call);
  if (calls.size > limit) calls.delete(calls.keys().next().value ?? "");
}
