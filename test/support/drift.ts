export type Call = [name: string, args: Record<string, unknown>, by?: "user"];

export const cancel = (order: string): Call => ["cancel_pending_order", { order_id: order }];

export interface Run {
  task: string;
  calls: Call[];
  reward?: number;
  /** The gold that its action_checks name, each with the official verdict. */
  checks?: [Call, boolean][];
}

/** A tau2-bench results file. A run's id is "run-N", and its trial counts the earlier runs of its task. */
export function tau2(gold: Record<string, Call[]>, runs: Run[], domain = "retail"): string {
  const action = ([name, args, by]: Call) => ({
    name,
    arguments: args,
    requestor: by ?? "assistant",
    compare_args: null,
  });
  const trials = new Map<string, number>();
  return JSON.stringify({
    info: { environment_info: { domain_name: domain }, agent_info: { llm_args: { api_key: "dummy-key-in-info" } } },
    tasks: Object.entries(gold).map(([id, calls]) => ({ id, evaluation_criteria: { actions: calls.map(action) } })),
    simulations: runs.map(({ task, calls, reward = 0, checks }, at) => ({
      id: `run-${at}`,
      task_id: task,
      trial: trials.set(task, (trials.get(task) ?? -1) + 1).get(task),
      termination_reason: "user_stop",
      reward_info: {
        reward,
        action_checks: checks?.map(([call, matched]) => ({ action: action(call), action_match: matched })) ?? null,
      },
      messages: calls.flatMap(([name, args, by], id) => [
        { role: by ?? "assistant", tool_calls: [{ id: `c${id}`, name, arguments: args }] },
        { role: "tool", id: `c${id}`, content: "done", error: false },
      ]),
    })),
  });
}

/** Stocks 0, 1/2 and none; 2 of 4 gold writes are omitted. */
export const SHOP = tau2({ one: [cancel("A")], two: [cancel("B"), cancel("C")] }, [
  { task: "one", calls: [cancel("A")], reward: 1, checks: [[cancel("A"), true]] },
  { task: "two", calls: [cancel("X"), cancel("C")] },
  { task: "one", calls: [], checks: [[cancel("A"), false]] },
]);
