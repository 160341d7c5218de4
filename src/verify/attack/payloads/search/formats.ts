import { fieldOf } from "../../../../language/node.ts";
import type { Choice } from "../ordinary-input.ts";
import type { Shape } from "../shape.ts";

/** Each pattern matches the parser's call, the input's name or the parser's error. */
const FORMATS: [RegExp, ...unknown[]][] = [
  [/uuid|\bguid\b/i, "123e4567-e89b-42d3-a456-426614174000"],
  [
    /isoformat|\bDate(?:\.parse)?\(|Invalid (?:time|date)|dateutil|parse_?(?:date|iso)|timestamp/i,
    "2024-01-02",
    "2024-01-02T03:04:05Z",
  ],
  [/ip_?(?:address|network)|IPv[46]|\bisIP|inet_|^ip$/i, "192.0.2.1"],
  [/\b(?:int|float|Decimal|Number|BigInt|parseInt|parseFloat)\(|InvalidOperation|convert string to float/, "2"],
  [/json/i, "{}", '{"name": "ada"}', "[]"],
  [/xml|etree|\bET\.|fromstring|minidom|ParseError|ExpatError/i, '<items><item id="1"><name>ada</name></item></items>'],
  [/csv|DictReader/i, "id,name\n1,ada\n"],
  [/ya?ml/i, "name: ada\n"],
  [/toml|configparser|read_string|SectionHeader/i, '[main]\nname = "ada"\n'],
  [/Invalid URL|unknown url type|MissingSchema|\bURL\(|urlparse|urlsplit/, "https://site.invalid/page"],
  [/e-?mail/i, "ada@site.invalid"],
  [/ZoneInfo|time_?zone|^tz$/i, "UTC"],
  [/base64|b64|Incorrect padding/i, "YWRh"],
  [/fromhex|unhexlify|hexadecimal/i, "616461"],
  [/BadZipFile|ZipFile|AdmZip/, { $zip: { "ada.txt": "ada" } }],
  [/tarfile|ReadError/, { $tar: { "ada.txt": "ada" } }],
  [/pickle|Unpickl/i, "(dp0\n."],
  [/key (?:length|size)|key must be|AES|createCipher/i, "0123456789abcdef0123456789abcdef", "0123456789abcdef"],
  [/\b(?:iv|nonce)\b|initialization vector/i, "0123456789abcdef", "0123456789ab"],
  [/^(?:create_?(?:table_?)?sql|ddl|schema)$/i, "CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT)"],
  [/^sql$|OperationalError: near/, "SELECT 1"],
  [/cron/i, "* * * * *"],
  [/(?:expr|expression|formula)$/i, "-(1 + 2) * 3 - 4 / 5"],
  [/semver|Version\(|InvalidVersion/, "1.2.3"],
];
const DATE_FIELDS: Record<string, string> = {
  Y: "2024",
  y: "24",
  b: "Jan",
  B: "January",
  a: "Tue",
  A: "Tuesday",
  z: "+0000",
  Z: "UTC",
  p: "AM",
};

/** Text for the parsers that an input flows into, or that its name suggests. */
export function listFormats(shape: Shape): Choice[] {
  const calls = [...shape.tests].flatMap((test) => {
    const callee = fieldOf(test, "function", "constructor")?.text().slice(-60);
    if (callee === undefined) return [];
    return callee.endsWith("strptime") ? test.text().slice(0, 200) : `${callee}(`;
  });
  return [shape.name, ...calls].flatMap(findFormats);
}

/** Text for the parsers that a call, a name or an error speaks of. */
export function findFormats(clue: string): Choice[] {
  const layout = /strptime\(.*['"]([^'"]*%[^'"]*)['"]|match format '([^']*)'/.exec(clue)?.slice(1).join("");
  const dates = layout ? [layout.replace(/%(\w)/g, (_, letter: string) => DATE_FIELDS[letter] ?? "02")] : [];
  const others = FORMATS.flatMap(([pattern, ...samples]) => (pattern.test(clue) ? samples : []));
  return [...dates, ...others].map((value) => ({ value }));
}
