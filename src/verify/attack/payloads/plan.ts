import type { TargetAnalysis } from "./analysis.ts";
import type { PlacedPayloads } from "./arguments.ts";
import { FAMILIES } from "./families/index.ts";
import { type Family, type Payload, reaches } from "./family.ts";
import { inferInputType, isAmount } from "./input-type.ts";
import type { Shape } from "./shape.ts";

/** A possible probe: one payload, and where it goes. */
export interface Candidate {
  family: string;
  payload: string;
  /** The input's name, or `all`. */
  slot: string;
  placed: PlacedPayloads;
  priority: number;
}

/** The priority of a family whose sinks occur in the target. */
export const SINK_PRIORITY = 10;
/** A candidate below this priority is a guess, and is chosen only to reach the minimum number. */
const PROMISING = 1;
const MAX_SLOTS = 12;

/**
 * Picks the best candidates. Each pick lowers the priority of similar ones, which spreads the picks out. A `guarded`
 * slot must hold a certain value for the call to work, so it keeps that value while the others get payloads.
 */
export function choosePayloads(
  analysis: TargetAnalysis,
  guarded: Set<Shape>,
  min: number,
  max: number,
  random: () => number,
  families = FAMILIES,
): Candidate[] {
  const own = analysis.shapes.flatMap(listSlots);
  // A constructor's arguments count as trusted configuration, unless the method has no input of its own.
  const slots = own.some((slot) => analysis.isRequest || inferInputType(slot) !== "number")
    ? own
    : analysis.constructorShapes.flatMap(listSlots);
  const open = families.flatMap((family) => listCandidates(analysis, family, slots, guarded));
  for (const candidate of open) candidate.priority *= 1 + random() / 100;
  const chosen: Candidate[] = [];
  while (chosen.length < max) {
    const best = open.sort((a, b) => b.priority - a.priority).shift();
    if (!best || (best.priority < PROMISING && chosen.length >= min)) break;
    chosen.push(best);
    for (const other of open.filter(({ family }) => family === best.family))
      other.priority *= other.payload === best.payload ? 0.7 : other.slot === best.slot ? 0.8 : 0.9;
  }
  return chosen;
}

function listCandidates(analysis: TargetAnalysis, family: Family, all: Shape[], guarded: Set<Shape>): Candidate[] {
  const priority = family.sinks.test(analysis.source) ? SINK_PRIORITY : (family.fallback ?? 0);
  if (priority === 0) return [];
  // An input that gets decoded may also reach a sink undecoded, as when one parser falls back on another.
  const isReachable = (slot: Shape) => !slot.decoded || slot.decoded.by === "file" || reaches(slot, family.sinks);
  const suited = all.filter(
    (slot) => isReachable(slot) && (family.inputTypes ?? ["text"]).includes(inferInputType(slot)),
  );
  const scoreFit = (slot: Shape) =>
    (reaches(slot, family.sinks) ? 1 : 0.4) *
    (family.names?.test(slot.name) ? 1 : 0.85) *
    (slot.literals.length > 0 ||
    guarded.has(slot) ||
    inferInputType(slot) === "folder" ||
    isAmount(slot) ||
    slot.traits.has("digits")
      ? 0.6
      : 1);
  const slots = suited.sort((a, b) => scoreFit(b) - scoreFit(a)).slice(0, MAX_SLOTS);
  const offers = slots.flatMap((slot) =>
    family
      .payloads(analysis, slot)
      .map((payload, rank) => ({ slot, payload, priority: priority * scoreFit(slot) * 0.9 ** rank })),
  );
  const candidate = (payload: Payload, slot: string, placed: PlacedPayloads, priority: number): Candidate => ({
    family: family.name,
    payload: payload.id,
    slot,
    placed,
    priority,
  });
  const alone = offers.map(({ slot, payload, priority }) => {
    const { id, others } = payload;
    const rest =
      others === undefined
        ? []
        : slots.filter((other) => inferInputType(other) === "text" && !other.decoded && !guarded.has(other));
    const filler = (other: Shape) => (typeof others === "function" ? others(other) : others);
    const placed: PlacedPayloads = new Map(rest.map((other) => [other, { id, value: filler(other) }]));
    return candidate(payload, slot.name, placed.set(slot, payload), priority);
  });
  // One probe can try every input at once, though if the code rejects one of them the rest go untested.
  const together = [...new Set(offers.map(({ payload }) => payload.id))].flatMap((id) => {
    const group = offers.filter(
      ({ slot, payload }) => payload.id === id && isPlain(payload) && isFreeText(slot) && !guarded.has(slot),
    );
    const [first] = group;
    if (!first || group.length < 2) return [];
    const placed = new Map(group.map(({ slot, payload }) => [slot, payload]));
    return [candidate(first.payload, "all", placed, first.priority * 1.05)];
  });
  return [...together, ...alone];
}

function isFreeText(slot: Shape): boolean {
  return inferInputType(slot) === "text" && !slot.decoded && slot.literals.length === 0 && !slot.traits.has("digits");
}

function isPlain({ isDocument, others, harmless }: Payload): boolean {
  return !isDocument && others === undefined && harmless === undefined;
}

/** The slots of a parameter: itself and those of its parts that can hold a payload. */
function listSlots(shape: Shape): Shape[] {
  const type = inferInputType(shape);
  if (shape.traits.has("constant")) return [];
  if (shape.decoded) return [shape, ...listSlots(shape.decoded.inner)];
  if (type === "text" || type === "folder" || type === "number") return [shape];
  if (type === "database" || type === "boolean") return [];
  if (type === "list" && !shape.item) shape.item = { ...shape, name: "item", type: "str", traits: new Set() };
  const parts = [...shape.fields.values(), shape.key, shape.item].flatMap((part) => (part ? listSlots(part) : []));
  return type === "collaborator" ? parts : [shape, ...parts];
}
