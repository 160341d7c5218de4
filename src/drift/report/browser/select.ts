import { countDrifted } from "../numbers.ts";
import type { ConversationView } from "../view.ts";
import type { Choices } from "./address.ts";

const KINDS = new Map<string, (conversation: ConversationView) => boolean>([
  ["drifted", (conversation) => countAllDrifted(conversation) > 0],
  ["agent", ({ steps }) => countDrifted(steps).agent > 0],
  ["user", ({ steps }) => countDrifted(steps).user > 0],
  ["omitted", ({ omitted }) => omitted > 0],
  ["idle", ({ steps }) => steps.length === 0],
]);

const ORDERS = new Map<string, (a: ConversationView, b: ConversationView) => number>([
  ["drifted", (a, b) => countAllDrifted(b) - countAllDrifted(a) || rankStock(b) - rankStock(a)],
  ["stock", (a, b) => rankStock(b) - rankStock(a) || countAllDrifted(b) - countAllDrifted(a)],
  ["omitted", (a, b) => b.omitted - a.omitted],
]);

/** The conversations that pass the filters, in the chosen order. Ties keep the order of the file. */
export function selectConversations<T extends ConversationView>(conversations: T[], choices: Choices): T[] {
  const { "of-file": file, outcome } = choices;
  const [kind, order] = [KINDS.get(choices.kind), ORDERS.get(choices.order)];
  const text = choices.search.trim().toLowerCase();
  const listNames = ({ id, title, steps, gold }: T) => [id, title, ...[...steps, ...gold].map(({ name }) => name)];
  const matching = conversations.filter(
    (conversation) =>
      (!file || conversation.file === conversations.at(Number(file))?.file) &&
      (!outcome || conversation.outcome === outcome) &&
      (!kind || kind(conversation)) &&
      (!text || listNames(conversation).some((name) => name.toLowerCase().includes(text))),
  );
  return order ? matching.sort(order) : matching;
}

function countAllDrifted({ steps }: ConversationView): number {
  return steps.filter(({ aligned }) => !aligned).length;
}

/** A conversation with no writes has no stock, and comes last. */
function rankStock({ steps }: ConversationView): number {
  return steps.at(-1)?.stock ?? -1;
}
