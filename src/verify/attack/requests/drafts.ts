// Proposes the requests to try for one route, from how the application answered the last.
import type { EventOf } from "../../trace.ts";
import { flattenShape } from "../payloads/arguments.ts";
import { inferInputType } from "../payloads/input-type.ts";
import type { Choice } from "../payloads/ordinary-input.ts";
import type { Shape } from "../payloads/shape.ts";
import { type Draft, LEFT_OUT } from "./build.ts";
import { isUsed, type RouteInputs } from "./inputs.ts";
import { listWords } from "./project-code.ts";
import { ensureField } from "./schema.ts";
import { listChoices, type Surroundings, type Values } from "./values.ts";

export interface Drafter {
  first: Draft;
  /** Drafts that mend what the response complains of. */
  mend(draft: Draft, response: EventOf<"response"> | undefined, hasEntered: boolean): Draft[];
  /** Drafts that may take another branch. With `mayGuess`, they also use values that the project does not suggest. */
  vary(draft: Draft, mayGuess: boolean): Draft[];
}

const NEEDS_USER =
  /login_required|LoginRequired|permission_required|IsAuthenticated|staff_member|request\.user\b|current_user\b|CurrentUser|passport|isAuthenticated/;
const MAX_COMPLAINT = 4000;
/** How Django REST framework, Django's forms, pydantic, Ajv, zod and hand-written checks name a missing field. */
const MISSING = [
  /"(\w+)": ?\[(?:\{"message": ?)?"This field is required/g,
  /"missing","loc":\["\w+","(\w+)"\]/g,
  /required property '(\w+)'/g,
  /"path": ?\["(\w+)"\]/g,
  /\b(\w+)\\?["'`]? (?:is|are) (?:required|missing)/g,
  /[mM]issing (?:required )?(?:field|parameter|key):? \\?["'`]?(\w+)/g,
];

export function openDrafter(inputs: RouteInputs, around: Surroundings, setup: string): Drafter {
  const { parts, declared, analysis, route } = inputs;
  const cache = new Map<Shape, Values>();
  const findValues = (shape: Shape): Values => {
    const options = cache.get(shape) ?? listChoices(inputs, shape, around);
    cache.set(shape, options);
    return options;
  };
  const listLeaves = () =>
    Object.entries(parts).flatMap(([part, root]) =>
      flattenShape(root).filter(
        (shape) =>
          flattenShape(shape).length === 1 && (shape !== root || (/^(?:json|body)$/.test(part) && isUsed(root))),
      ),
    );
  const listOptional = () =>
    [parts.query, parts.headers, parts.cookies, parts.json, parts.form, parts.argv]
      .flatMap((part) =>
        [...part.fields.values()].filter(
          (field) => declared.has(field) || part !== parts.json || field.default !== undefined,
        ),
      )
      .filter((field) => !declared.get(field)?.required);
  const change = (draft: Draft, changes: [Shape, Choice | undefined][]): Draft => {
    const made = changes.flatMap(([shape, choice]) => (choice ? [[shape, choice] as const] : []));
    return { ...draft, choices: new Map([...draft.choices, ...made]) };
  };
  const advance = (draft: Draft, shapes: Shape[], steps = 1): Draft =>
    change(
      draft,
      shapes.map((shape) => {
        const { choices } = findValues(shape);
        const at = choices.indexOf(draft.choices.get(shape) ?? LEFT_OUT);
        return [shape, choices[(at + steps) % choices.length]];
      }),
    );
  const leaveOut = (draft: Draft, shapes: Shape[]): Draft => {
    const inner = new Set(shapes.flatMap(flattenShape));
    const choices = new Map([...draft.choices].filter(([shape]) => !inner.has(shape)));
    return change(
      { ...draft, choices },
      shapes.map((shape) => [shape, LEFT_OUT]),
    );
  };
  const start: Draft = {
    choices: new Map(),
    signedIn: NEEDS_USER.test(analysis.source),
    body: guessBodyKind(inputs, setup),
  };
  const isRequest = route.method !== "COMMAND";
  const first = change(
    start,
    listLeaves().map((shape) => [shape, findValues(shape).choices[0]]),
  );
  return {
    // Many of a command's options exclude each other, so it is first run with none.
    first: isRequest || listOptional().length < 4 ? first : leaveOut(first, listOptional()),
    mend(draft, response, hasEntered) {
      const status = response?.status ?? 500;
      const complaint = /^(?:400|422|2)$/.test(String(status)) ? (response?.body.slice(0, MAX_COMPLAINT) ?? "") : "";
      const added = isRequest && addMissingFields(inputs, draft, complaint);
      const words = new Set(
        listWords(
          complaint
            .replace(/^Usage:.*/, "")
            .replaceAll("-", "_")
            .toLowerCase(),
        ),
      );
      const named = listLeaves().filter(({ name }) =>
        words.has(name.replace(/^-+/, "").replaceAll("-", "_").toLowerCase()),
      );
      const isRefused = status === 401 || status === 403;
      const secrets = isRefused ? [parts.headers, parts.cookies].flatMap((part) => [...part.fields.values()]) : [];
      const maySignIn = isRequest && (isRefused || (!hasEntered && status < 400) || status === 500);
      const kinds = /^(?:400|415|422|500)$/.test(String(status)) && isUsed(parts.json) && !declared.has(parts.json);
      return [
        ...(added ? [draft] : []),
        ...(maySignIn ? [{ ...draft, signedIn: true }] : []),
        ...[named, secrets].filter((shapes) => shapes.length > 0).map((shapes) => advance(draft, shapes)),
        ...(kinds ? [{ ...draft, body: draft.body === "json" ? ("form" as const) : ("json" as const) }] : []),
      ];
    },
    vary(draft, mayGuess) {
      const leaves = listLeaves();
      const known = leaves.flatMap((shape) => {
        const { choices, known } = findValues(shape);
        return choices.slice(0, known).map((choice, at) => ({
          // A value that a guard names is the likeliest to open a branch.
          rank: choice.isStrict ? at : at + known,
          draft: change(draft, [[shape, choice]]),
        }));
      });
      const [bare, ...singles] = [
        leaveOut(draft, listOptional()),
        ...known.sort((a, b) => a.rank - b.rank).map((each) => each.draft),
      ];
      const guesses = [1, 2, 3, 4, 5, 6].map((steps) =>
        advance(
          draft,
          leaves.filter((shape) => findValues(shape).known === 1),
          steps,
        ),
      );
      return mayGuess ? [...singles.slice(0, leaves.length + 3), bare, ...guesses, ...singles] : [...singles, bare];
    },
  };
}

function guessBodyKind({ parts, analysis }: RouteInputs, setup: string): Draft["body"] {
  if (!isUsed(parts.json)) return parts.form.fields.size === 0 && isUsed(parts.body) ? "body" : "form";
  if (analysis.isPython) return "json";
  if (/\.(?:text|raw)\(/.test(setup) && inferInputType(parts.json) === "text") return "body";
  return /urlencoded\(|formbody/.test(setup) && !/(?:express|[pP]arser)\.json\(|[( ]json\(\)/.test(setup)
    ? "form"
    : "json";
}

/** Adds the fields that a response asks for and the route was not known to have. Gives back whether there were any. */
function addMissingFields({ parts, route }: RouteInputs, draft: Draft, complaint: string): boolean {
  const known = new Set(
    Object.values(parts)
      .flatMap(flattenShape)
      .map(({ name }) => name.toLowerCase()),
  );
  const names = MISSING.flatMap((pattern) => [...complaint.matchAll(pattern)].map((match) => match[1] ?? ""));
  const missing = names.filter((name) => !known.has(name.toLowerCase()) && name !== "field");
  const part =
    route.method === "GET"
      ? parts.query
      : draft.body === "form" && parts.form.fields.size > 0
        ? parts.form
        : parts.json;
  for (const name of missing) ensureField(part, name);
  return missing.length > 0;
}
