// The values that may be tried for an input, from what the project's files say.
import { posix } from "node:path";
import { isRecord } from "../../../../input/json.ts";
import type { TargetAnalysis } from "../analysis.ts";
import { flattenShape } from "../arguments.ts";
import { isClosedType, sampleType } from "../declared-types.ts";
import { guessExtension, guessFolders } from "../environment.ts";
import { inferInputType } from "../input-type.ts";
import type { Choice, OrdinaryInput } from "../ordinary-input.ts";
import type { Shape } from "../shape.ts";
import { listFormats } from "./formats.ts";
import { readGuards } from "./guards.ts";

/** A value to try. The weight, from 0 to 1, says how likely it is to be what the code wants. */
export type Option = Choice & { weight: number };

const WEIGHTS = { guard: 1, type: 0.8, format: 0.7, file: 0.6, toggle: 0.6, other: 0.25 };
/** Each further value from one source weighs this much less. */
const DECAY = 0.9;
const MAX_SHAPES = 80;

/** The parameters of a target and of its class's constructor, with all their parts. */
export function listShapes({ shapes, constructorShapes }: TargetAnalysis): Shape[] {
  return [...shapes, ...constructorShapes].flatMap(flattenShape).slice(0, MAX_SHAPES);
}

/** The first guess. It follows an annotation that names a few literals, or one of the project's own types. */
export function guessInput(analysis: TargetAnalysis): OrdinaryInput {
  const choices = new Map<Shape, Choice>();
  for (const shape of listShapes(analysis)) {
    if (shape.default !== undefined || shape.decoded) continue;
    const [value] = sampleType(shape.type ?? "", analysis.types);
    const instance = isRecord(value) && isRecord(value.$instance) ? value.$instance : undefined;
    const isOwn = analysis.types.has(String(instance?.type));
    const isLiteral = isClosedType(shape.type ?? "", analysis.types);
    if (value !== undefined && (isLiteral || isOwn)) choices.set(shape, { value });
  }
  return { choices, files: {}, env: {} };
}

export function listOptions(shape: Shape, analysis: TargetAnalysis, files: string[]): Option[] {
  const type = inferInputType(shape);
  const isText = type === "text" && !shape.decoded;
  const plain = (values: unknown[]): Choice[] => values.map((value) => ({ value }));
  const declared = sampleType(shape.type ?? "", analysis.types).filter((value) => value !== "ada" && value !== 2);
  const guards = shape.decoded ? [] : readGuards(shape, analysis.values);
  const toggles = type === "boolean" ? [true, false] : [undefined];
  // The first guess is a literal that the input is compared with, which may be one that the code refuses.
  const free = isText && shape.literals.length > 0 ? ["ada"] : [];
  return [
    ...weigh(guards, WEIGHTS.guard),
    ...weigh(plain(declared), WEIGHTS.type),
    ...weigh(isText ? listFormats(shape) : [], WEIGHTS.format),
    ...weigh(plain(isText ? listProjectFiles(shape, analysis, files) : []), WEIGHTS.file),
    ...weigh(plain([...free, ...toggles]), WEIGHTS.toggle),
    ...weigh(plain(listOtherValues(shape)), WEIGHTS.other),
  ];
}

export function weigh(choices: Choice[], weight: number): Option[] {
  return choices.map((choice, index) => ({ ...choice, weight: weight * DECAY ** index }));
}

/** Files in the folders that the code names, with and without their extension, for an input that goes into a path. */
function listProjectFiles(shape: Shape, analysis: TargetAnalysis, files: string[]): string[] {
  if (![...shape.uses].some((use) => /open\(|path|file|\/ /i.test(use))) return [];
  const names = guessFolders(analysis).flatMap((folder) => {
    const file = files.find((each) => each.startsWith(`${folder}/`) && !posix.basename(each).startsWith("."));
    return file ? [file.slice(folder.length + 1)] : [];
  });
  // Each call also has this sample file, in those folders and in any that it is given.
  return [...names.flatMap((name) => [name, name.replace(/\.\w+$/, "")]), `ada${guessExtension(analysis)}`];
}

/** Values on the other side of a test that names no literal, such as a test for emptiness or of the type. */
function listOtherValues(shape: Shape): unknown[] {
  const type = inferInputType(shape);
  if (type === "number") return [1, 0, 100];
  if (type === "list") return [["ada", "bob"], []];
  if (type === "text") return shape.type ? [""] : [2, ["ada"], { name: "ada" }, null];
  return type === "boolean" ? [] : [{}, null];
}
