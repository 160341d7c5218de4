import { isRecord } from "../../../input/json.ts";
import { type Arguments, fromData, isBuilt, toData, toFields, toList, UNKNOWN, type Value } from "./value.ts";

/** The fixtures that pytest itself provides. */
export const FIXTURES = new Map(["tmp_path", "tmpdir"].map((name) => [name, fromData({ $path: "{{root}}" })]));

const VALUE_TYPE =
  /^(?:datetime\.(?:datetime|date|timedelta)|decimal\.Decimal|uuid\.UUID|collections\.OrderedDict|Date|Map|Set|URL|Error)$/;

/** The result of a function of the language or its library, where a data probe has a way to write it. */
export function callLibrary(name: string, { args, kwargs }: Arguments): Value {
  const [first] = toList(args);
  const make = (type: string) => fromData({ $instance: { type, args: toList(args), fields: toFields(kwargs) } });
  if (VALUE_TYPE.test(name)) return make(name);
  if (/(?:timezone|datetime)\.(?:utc)?now$/.test(name)) return fromData({ $instance: { type: "datetime.datetime" } });
  if (name === "uuid.uuid4") return fromData({ $instance: { type: "uuid.UUID" } });
  if (name === "io.BytesIO") return fromData({ $stream: first ?? { $bytes: "" } });
  if (name === "io.StringIO") return fromData({ $stream: first ?? "" });
  if (name === "pathlib.Path" && typeof first === "string") return fromData({ $path: first });
  if (name.endsWith("sqlite3.connect")) return fromData({ $sqlite: "" });
  if (name === "dict") return fromData({ ...(isRecord(first) && first), ...toFields(kwargs) });
  if (name === "range") return fromData([args.length > 1 ? first : 0]);
  if (name === "pytest.param") return fromData(toList(args));
  if (/^(?:json\.dumps|JSON\.stringify)$/.test(name) && !JSON.stringify([first]).includes('{"$'))
    return fromData(JSON.stringify(first));
  if (name === "Buffer.from" && typeof first === "string" && args.length === 1) return fromData({ $bytes: first });
  if (name === "str" && isBuilt(first) && first.$path) return fromData(first.$path);
  if (/^(?:textwrap\.dedent|Object\.freeze)$/.test(name)) return args[0] ?? UNKNOWN;
  if (/\.(?:Magic)?Mock$/.test(name)) return fromData({ $recorder: toFields(kwargs) });
  return name.endsWith(".SimpleNamespace") ? fromData({ $object: toFields(kwargs) }) : UNKNOWN;
}

const MAX_REPEATS = 1000;

export function operate(operator: string, left: Value, right: Value): Value {
  const [a, b] = [toData(left), toData(right)];
  if (/^(?:or|\|\||\?\?)$/.test(operator)) return left.is === "unknown" || !a ? right : left;
  if (typeof a === "number" && typeof b === "number") {
    const result = new Map([
      ["+", a + b],
      ["-", a - b],
      ["*", a * b],
      ["|", a | b],
    ]).get(operator);
    return result === undefined ? UNKNOWN : fromData(result);
  }
  if (operator === "+" && typeof a === "string" && typeof b === "string") return fromData(a + b);
  if (operator === "+" && Array.isArray(a) && Array.isArray(b)) return fromData([...a, ...b]);
  if (operator === "*" && typeof a === "string" && typeof b === "number" && b >= 0 && a.length * b <= MAX_REPEATS)
    return fromData(a.repeat(b));
  return operator === "/" && isBuilt(a) && a.$path && typeof b === "string"
    ? fromData({ $path: `${a.$path}/${b}` })
    : UNKNOWN;
}
