import type { Placed } from "./arguments.ts";
import { FAMILIES } from "./families/index.ts";
import { type Family, type Payload, reaches } from "./family.ts";
import { isAmount, kindOf } from "./kind.ts";
import type { Shape } from "./shape.ts";
import type { Study } from "./study.ts";

/** One payload, and where it goes. */
export interface Attempt {
  family: string;
  payload: string;
  /** The input's name, or `all`. */
  slot: string;
  placed: Placed;
  worth: number;
}

const CUED = 10;
/** Below this, an attempt is a guess, and only fills the probes up to the least number. */
const PROMISING = 1;
const MAX_SLOTS = 12;

/** The most promising attempts, spread over families, payloads and inputs. */
export function plan(study: Study, least: number, most: number, random: () => number): Attempt[] {
  const own = study.shapes.flatMap(slotsOf);
  // What an object is built with is its owner's configuration, unless the method takes nothing else.
  const slots = own.length > 0 ? own : study.constructorShapes.flatMap(slotsOf);
  const open = FAMILIES.flatMap((family) => attemptsOf(study, family, slots));
  for (const attempt of open) attempt.worth *= 1 + random() / 100;
  const chosen: Attempt[] = [];
  while (chosen.length < most) {
    const best = open.sort((a, b) => b.worth - a.worth).shift();
    if (!best || (best.worth < PROMISING && chosen.length >= least)) break;
    chosen.push(best);
    for (const other of open.filter(({ family }) => family === best.family))
      other.worth *= other.payload === best.payload ? 0.7 : other.slot === best.slot ? 0.8 : 0.9;
  }
  return chosen;
}

function attemptsOf(study: Study, family: Family, all: Shape[]): Attempt[] {
  const worth = family.cue.test(study.source) ? CUED : (family.fallback ?? 0);
  if (worth === 0) return [];
  // What is decoded may reach a sink as given too, as when one parser falls back on another.
  const isOpen = (slot: Shape) => !slot.decoded || slot.decoded.by === "file" || reaches(slot, family.cue);
  const suited = all.filter((slot) => isOpen(slot) && (family.kinds ?? ["text"]).includes(kindOf(slot)));
  const fitOf = (slot: Shape) =>
    (reaches(slot, family.cue) ? 1 : 0.4) *
    (family.names?.test(slot.name) ? 1 : 0.85) *
    (slot.literals.length > 0 || kindOf(slot) === "folder" || isAmount(slot) || slot.traits.has("digits") ? 0.6 : 1);
  const slots = suited.sort((a, b) => fitOf(b) - fitOf(a)).slice(0, MAX_SLOTS);
  const offers = slots.flatMap((slot) =>
    family.payloads(study, slot).map((payload, rank) => ({ slot, payload, worth: worth * fitOf(slot) * 0.9 ** rank })),
  );
  const attempt = (payload: Payload, slot: string, placed: Placed, worth: number): Attempt => ({
    family: family.name,
    payload: payload.id,
    slot,
    placed,
    worth,
  });
  const alone = offers.map(({ slot, payload, worth }) => {
    const { id, others } = payload;
    const rest = others === undefined ? [] : slots.filter((other) => kindOf(other) === "text" && !other.decoded);
    const filler = (other: Shape) => (typeof others === "function" ? others(other) : others);
    const placed: Placed = new Map(rest.map((other) => [other, { id, value: filler(other) }]));
    return attempt(payload, slot.name, placed.set(slot, payload), worth);
  });
  // One probe can try every input at once, though a check on any of them then hides the rest.
  const together = [...new Set(offers.map(({ payload }) => payload.id))].flatMap((id) => {
    const group = offers.filter(({ slot, payload }) => payload.id === id && isPlain(payload) && isFreeText(slot));
    const [first] = group;
    if (!first || group.length < 2) return [];
    return [
      attempt(first.payload, "all", new Map(group.map(({ slot, payload }) => [slot, payload])), first.worth * 1.05),
    ];
  });
  return [...together, ...alone];
}

function isFreeText(slot: Shape): boolean {
  return kindOf(slot) === "text" && !slot.decoded && slot.literals.length === 0 && !slot.traits.has("digits");
}

function isPlain({ isDocument, others, harmless }: Payload): boolean {
  return !isDocument && others === undefined && harmless === undefined;
}

/** The parts of a parameter that a payload can stand in for. */
function slotsOf(shape: Shape): Shape[] {
  const kind = kindOf(shape);
  if (shape.traits.has("constant")) return [];
  if (shape.decoded) return [shape, ...slotsOf(shape.decoded.inner)];
  if (kind === "text" || kind === "folder") return [shape];
  if (kind === "database" || kind === "number" || kind === "boolean") return [];
  if (kind === "list" && !shape.item) shape.item = { ...shape, name: "item", type: "str", traits: new Set() };
  const parts = [...shape.fields.values(), shape.key, shape.item].flatMap((part) => (part ? slotsOf(part) : []));
  return kind === "collaborator" ? parts : [shape, ...parts];
}
