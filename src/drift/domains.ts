import { InputError } from "../input/error.ts";
import { isRecord } from "../input/json.ts";
import type { Action, Options } from "./types.ts";

export const BANKING = "banking_knowledge";

/** Each domain's tools that change state, both the agent's and the user's, as of tau2-bench 1.0.1. */
const WRITE_TOOLS = new Map(
  Object.entries({
    airline: names(`book_reservation cancel_reservation send_certificate update_reservation_baggages
      update_reservation_flights update_reservation_passengers`),
    retail: names(`cancel_pending_order exchange_delivered_order_items return_delivered_order_items
      modify_pending_order_address modify_pending_order_items modify_pending_order_payment modify_user_address`),
    telecom: names(`suspend_line resume_line send_payment_request enable_roaming disable_roaming refuel_data
      toggle_airplane_mode toggle_data toggle_roaming toggle_data_saver_mode toggle_wifi toggle_wifi_calling
      set_network_mode_preference set_apn_settings reset_apn_settings reseat_sim_card connect_vpn disconnect_vpn
      grant_app_permission reboot_device make_payment`),
    [BANKING]: names(`change_user_email log_verification call_discoverable_agent_tool apply_for_credit_card
      submit_referral submit_transaction request_human_agent_transfer call_discoverable_user_tool`),
    mock: names("create_task update_task_status dismiss_notification"),
  }),
);

/** Reads that tell tau-bench's two domains apart when a file holds no write. */
const DISTINCTIVE_READS = {
  airline: names("get_reservation_details search_direct_flight search_onestop_flight list_all_airports"),
  retail: names(`get_order_details get_product_details find_user_id_by_email find_user_id_by_name_zip
    list_all_product_types`),
};

/** Banking calls some tools through a wrapper tool. This gives each wrapper the argument that names its inner tool. */
const WRAPPERS = new Map([
  ["call_discoverable_agent_tool", "agent_tool_name"],
  ["call_discoverable_user_tool", "discoverable_tool_name"],
]);

/** Banking's inner tools that change nothing. */
const INNER_READS = names(`get_debit_dispute_status_7483 get_atm_deposit_images_8473 get_user_dispute_history_7291
  get_pending_replacement_orders_5765 get_closure_reason_history_8293 get_credit_limit_increase_history_4829
  get_payment_history_6183 get_all_user_accounts_by_user_id_3847 get_bank_account_transactions_9173
  get_debit_cards_by_account_id_7823 get_card_last_4_digits initial_transfer_to_human_agent_0218
  initial_transfer_to_human_agent_1822 emergency_credit_bureau_incident_transfer_1114`);

/** `telecom` for `telecom-workflow`, and the like. */
export function baseDomain(domain: string): string | undefined {
  return [...WRITE_TOOLS.keys()].find(
    (base) => domain.startsWith(base) && /^(?:$|[-_])/.test(domain.slice(base.length)),
  );
}

export function resolveWriteTools(domain: string | undefined, options: Options): ReadonlySet<string> {
  if (options.writeTools?.length) return new Set(options.writeTools);
  const tools = WRITE_TOOLS.get(domain ?? "") ?? WRITE_TOOLS.get(baseDomain(domain ?? "") ?? "");
  if (tools) return tools;
  const cause = domain ? `has the unknown domain ${JSON.stringify(domain.slice(0, 80))}` : "does not show its domain";
  const known = [...WRITE_TOOLS.keys()].join(", ");
  throw new InputError(`${cause} (known: ${known}). Name the tools that change state with --write-tools a,b.`);
}

/** tau-bench's files name no domain: take the one whose tools are used most. */
export function inferDomain(used: readonly string[]): string | undefined {
  const uses = (domain: "airline" | "retail"): number =>
    used.filter((name) => WRITE_TOOLS.get(domain)?.has(name) || DISTINCTIVE_READS[domain].has(name)).length;
  const lead = uses("airline") - uses("retail");
  return lead === 0 ? undefined : lead > 0 ? "airline" : "retail";
}

/** The writes among calls or gold actions, in the form in which they are compared. */
export function selectWrites<T extends Action>(
  actions: readonly T[],
  tools: ReadonlySet<string>,
  options: Options,
): T[] {
  return actions.flatMap((action) => {
    if (options.agentOnly && action.requestor === "user") return [];
    if (options.rawDiscoverable || !WRAPPERS.has(action.name)) return tools.has(action.name) ? [action] : [];
    const inner = innerToolName(action);
    const writes = tools.has(inner) || (tools.has(action.name) && !INNER_READS.has(inner));
    return writes ? [withInnerParsed(action)] : [];
  });
}

/** The tool that an action really runs: a wrapper's inner one. */
export function innerToolName(action: Action): string {
  const key = WRAPPERS.get(action.name);
  const inner = key === undefined ? undefined : action.arguments[key];
  return typeof inner === "string" ? inner : action.name;
}

/** The object that a JSON string holds, if it holds one. */
export function parseObject(text: unknown): Record<string, unknown> | undefined {
  try {
    const value: unknown = typeof text === "string" ? JSON.parse(text) : text;
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

// The wrapper stays, because `compare_args` names its keys. Malformed JSON stays a string, and so matches no object.
function withInnerParsed<T extends Action>(action: T): T {
  const inner = parseObject(action.arguments.arguments);
  return inner ? { ...action, arguments: { ...action.arguments, arguments: inner } } : action;
}

function names(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}
