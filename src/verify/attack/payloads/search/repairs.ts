// Reads a failed attempt for what its input, or the files and variables around it, lacked.
import { posix } from "node:path";
import type { TargetAnalysis } from "../analysis.ts";
import { buildValue } from "../arguments.ts";
import { guessSqlSchema } from "../environment.ts";
import { inferInputType } from "../input-type.ts";
import { type OrdinaryInput, withFields } from "../ordinary-input.ts";
import type { Shape } from "../shape.ts";
import type { Attempt } from "./attempt.ts";
import { findFormats } from "./formats.ts";
import { type Option, weigh } from "./options.ts";

const RECORDER = { $recorder: {} };
const MISSING_MEMBER = /^KeyError: '([\w-]+)'|'Object' object has no attribute '(\w+)'/;
/** What to pass instead, for each complaint about a value's type. */
const TYPE_ERRORS: [RegExp, ...unknown[]][] = [
  [
    /bytes-like|must be (?:of type )?bytes|'str' object has no attribute 'decode'|must be encoded|cannot be passed to C/,
    { $bytes: "ada" },
  ],
  [
    /has no attribute '(?:items|keys|values|get)'|string indices must|must be a mapping|use 'in' operator/,
    { name: "ada" },
  ],
  [
    /not iterable|has no attribute '(?:append|extend)'|\.(?:map|forEach|filter|push|join|some|every) is not a f/,
    ["ada"],
    [],
  ],
  [
    /as an integer|unsupported operand|not supported between|can't multiply|real number|type number|Unknown format code|toFixed/,
    2,
  ],
  [
    /expected str|must be (?:a |of type )?str|concatenate str|'int' object|\.(?:trim|split|replace|toLowerCase) is not a f/,
    "ada",
    "2",
  ],
  [/is not callable|is not a function|has no attribute|Cannot (?:read|set|destructure) propert/, RECORDER],
];

/** Values for one input that the error asks for. */
export function repairValue(shape: Shape, { error, input }: Attempt, analysis: TargetAnalysis): Option[] {
  const current = buildValue(analysis, input, shape);
  const member = MISSING_MEMBER.exec(error)?.slice(1).join("");
  const extended = member === undefined ? undefined : withFields(current, () => ({ [member]: "ada" }));
  // An error such as "'str' object has no attribute" is about an input that holds text.
  const isBlamed = !/'str'|string indices/.test(error) || typeof current === "string";
  const retyped =
    isBlamed && !/^(?:str|string|int|number)$/.test(shape.type ?? "")
      ? TYPE_ERRORS.find(([pattern]) => pattern.test(error))?.slice(1)
      : [];
  const formats = inferInputType(shape) === "text" && !shape.decoded ? findFormats(error) : [];
  const values = [...(extended === undefined ? [] : [extended]), ...(retyped ?? [])];
  return [
    ...weigh(formats, 1.2),
    ...weigh(
      values.map((value) => ({ value })),
      0.75,
    ),
  ];
}

/** The same input, with the file, folder, table or variable that the attempt did not find. */
export function repairSurroundings(attempt: Attempt, analysis: TargetAnalysis): OrdinaryInput[] {
  const { input, error } = attempt;
  const variable = /^KeyError: '([A-Z][A-Z\d_]+)'$/.exec(error)?.[1];
  if (variable && attempt.isEntered) return [{ ...input, env: { ...input.env, [variable]: "ada" } }];
  const files = /no such table/.test(error) ? makeDatabase(attempt, analysis) : makeMissingFiles(attempt);
  return files.map((more) => ({ ...input, files: { ...input.files, ...more } }));
}

function makeMissingFiles({ trace, error, hasReturned }: Attempt): Record<string, unknown>[] {
  const failed = trace.events.findLast((event) => event.type === "file" && !event.ok && !event.existed);
  if (failed?.type !== "file" || !(hasReturned || /FileNotFound|ENOENT/.test(error))) return [];
  const path = posix.relative(trace.root, failed.real);
  if (path.startsWith("..")) return [];
  if (failed.op === "list") return [{ [path]: { $dir: true } }];
  return [/^(?:write|mkdir)$/.test(failed.op) ? { [posix.dirname(path)]: { $dir: true } } : { [path]: "{}\n" }];
}

/** A database file where the code opens one, with the tables that the file creates elsewhere, or else guessed ones. */
function makeDatabase({ error }: Attempt, analysis: TargetAnalysis): Record<string, unknown>[] {
  const { source, fileSource, target } = analysis;
  const [line = "", name] =
    /^.{0,200}['"]([\w.-][\w./-]*\.(?:db|sqlite3?))['"]/m.exec(`${source}\n${fileSource}`) ?? [];
  if (name === undefined || name.includes("..") || !error.startsWith("OperationalError")) return [];
  const path = posix.join(line.includes("__file__") ? posix.dirname(target.file) : "", name);
  const declared = fileSource.match(/create table (?:if not exists )?\w+\s*\((?:[^()]|\([^()]*\)){1,2000}\)/gi) ?? [];
  const schemas = [declared.join("; "), guessSqlSchema(analysis)].filter((schema) => schema !== "");
  return schemas.map((schema) => ({ [path]: { $sqlite: schema } }));
}
