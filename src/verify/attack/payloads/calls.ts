import { decodedFlow, type Encoding, type Flow, fieldFlow, flowOf, mergeFlows, partFlow, type Trait } from "./shape.ts";

/** A call of something that the file does not define. */
export interface Call {
  callee: string;
  /** The source text of each argument, and its flow. */
  texts: string[];
  args: Flow[];
}

/** Each pattern is anchored, or a call with a decoder among its arguments would count as a second decoding. */
const DECODERS: [RegExp, Encoding[]][] = [
  [/^(?:JSON\.parse|\w*json\.loads?)\(/, ["json"]],
  [/^[\w.]*urlsafe_b64decode\(|^Buffer\.from\(.*,.base64url.\)$/, ["base64url"]],
  [/^[\w.]*(?:b64decode|a2b_base64|decodebytes|atob)\(|^Buffer\.from\(.*,.base64.\)$/, ["base64"]],
  [/^[\w.]*(?:fromhex|unhexlify|a2b_hex)\(|^Buffer\.from\(.*,.hex.\)$/, ["hex"]],
  [/^[\w.]*(?:unquote(?:_plus)?|decodeURI(?:Component)?|querystring\.unescape)\(/, ["url"]],
  [/^[\w.]*(?:parse_qsl?|URLSearchParams|(?:querystring|qs)\.parse)\(/, ["query"]],
  [/^gzip\.open\(/, ["file", "gzip"]],
  [/^[\w.]*(?:gzip\.decompress|GzipFile|gunzip\w*|unzipSync)\(|^zlib\.decompress\(.*(?:16|31|32|47)/, ["gzip"]],
  [/^[\w.]*decompressobj\([^)]*(?:16|31|32|47)[^)]*\)\.decompress\(/, ["gzip"]],
  [/^(?!lzma|bz2|brotli)[\w.]*(?:decompressobj\([^)]*\)\.)?decompress\(/, ["zlib"]],
  [/^[\w.]*inflate(?:Sync|Async)?\(/, ["zlib"]],
  [
    /^(?:(?:io\.|codecs\.)?open|[\w.]*(?:readFile(?:Sync)?|createReadStream))\((?!.*,(?:mode=)?.[wax]b?\+?['"])/,
    ["file"],
  ],
];

/** Calls that return their first argument in another form, with the trait that this shows the argument to have. */
const CONVERSIONS: [RegExp, Trait?][] = [
  [/^(?:io\.)?BytesIO$/, "bytes"],
  [/^(?:URL|url\.parse|[\w.]*url(?:parse|split))$/, "url"],
  [/^(?:(?:os\.)?path\.(?:realpath|abspath|normpath|normalize)|(?:fs\.)?realpathSync)$/],
  [/^(?:dict|Object\.fromEntries)$/],
  [/^(?:str|String|bytes|Buffer\.from|(?:io\.)?StringIO|(?:pathlib\.)?Path|os\.fspath|structuredClone|copy\.\w+)$/],
  [/^(?:list|tuple|set|sorted|reversed|iter|enumerate|Array\.from)$/],
];

const JOINS = /^(?:(?:os\.)?(?:posix)?path\.(?:posix\.)?)?(?:join|resolve)$|^(?:pathlib\.)?Path$/;

/** The trait that calling a method shows its receiver to have. */
const METHODS: [RegExp, Trait][] = [
  [/^(?:execute\w*|cursor|prepare|query|commit|fetch(?:one|all)|all|run|exec)$/, "database"],
  [/^(?:read|readlines?|seek|pipe)$/, "stream"],
  [/^(?:resolve|joinpath|exists|is_file|is_dir|mkdir|iterdir|r?glob|(?:write|read)_(?:text|bytes)|open)$/, "path"],
  [/^decode$/, "bytes"],
  [/^(?:[lr]?strip|trim\w*|lower|upper|casefold|to\w+Case|encode|normalize|[lr]?split\w*|r?partition)$/, "text"],
  [/^(?:replace\w*|(?:starts|ends)[wW]ith|format\w*|match\w*|search|substr\w*|char\w+|pad\w+|title|is[a-z]+)$/, "text"],
  [/^(?:capitalize|translate|remove(?:pre|suf)fix|[lr]just|zfill|repeat)$/, "text"],
  [/^(?:map|forEach|filter|flatMap|reduce|some|every|join|push|append|extend|sort|shift)$/, "list"],
  [/^(?:items|keys|values|entries|update|setdefault|hasOwnProperty)$/, "mapping"],
  [/^toFixed$/, "number"],
];
/** Methods of many types, which show nothing about the receiver. */
const NEUTRAL = /^(?:toString|slice|includes|(?:lastI|i)ndexOf|index|r?find|count|concat|at|copy|get|pop|subarray)$/;
/** Methods whose result still counts as the receiver itself. */
const RETURNS_RECEIVER =
  /^(?:[lr]?strip|trim\w*|decode|encode|toString|read|copy|slice|subarray|filter|sort|items|entries|replace(?:All)?)$/;

export function functionFlow({ callee, texts, args }: Call): Flow {
  const [first = { from: [] }] = args;
  const written = `${callee}(${texts.join(",")})`.slice(0, 300);
  if (/(?:json|pickle|marshal|dill)\.load$|Unpickler$|GzipFile$/.test(callee)) first.shape?.traits.add("stream");
  const encodings = DECODERS.find(([pattern]) => pattern.test(written))?.[1];
  if (encodings) return first.shape?.traits.has("query") ? first : encodings.reduce(decodedFlow, first);
  if (args.length > 1 && JOINS.test(callee)) first.shape?.traits.add("folder");
  const conversion = CONVERSIONS.find(([pattern]) => pattern.test(callee));
  if (conversion) {
    if (conversion[1]) first.shape?.traits.add(conversion[1]);
    return first;
  }
  if (/^Object\.(?:keys|values|entries)$/.test(callee)) {
    first.shape?.traits.add("mapping");
    return first;
  }
  if (/^(?:[gs]et|has)attr$/.test(callee)) first.shape?.traits.add("attributes");
  if (callee === "setattr") first.shape?.traits.add("written");
  if (/^(?:int|float|Number|(?:Number\.)?parse(?:Int|Float))$/.test(callee)) first.shape?.traits.add("digits");
  if (callee === "range") first.shape?.traits.add("number");
  if (/^(?:map)$/.test(callee)) return mergeFlows([partFlow(args[1] ?? first, "item")]);
  if (/['"]\.join$/.test(callee)) return mergeFlows([partFlow(first, "item")]);
  return mergeFlows(args);
}

export function methodFlow(owner: Flow, { callee: method, texts, args }: Call): Flow {
  const { shape } = owner;
  if (!shape) return mergeFlows([owner, ...args]);
  const key = readStringLiteral(texts[0] ?? "");
  const part = shape.methods?.get(method);
  if (part) return key === undefined ? flowOf(part) : fieldFlow(flowOf(part), key);
  if (/^(?:get|pop|getlist|getAll)$/.test(method) && key !== undefined && !/\s/.test(key)) {
    const field = fieldFlow(owner, key);
    if (field.shape) field.shape.default ??= texts[1];
    return field;
  }
  // A `$recorder` returns itself from every call, so the fields of a request's parsed body are put on the request.
  if (/^(?:get_json|json|form|post|to_dict|model_dump)$/.test(method) && texts.every((text) => /^\w+=/.test(text))) {
    shape.traits.add("collaborator");
    return owner;
  }
  const trait = METHODS.find(([pattern]) => pattern.test(method))?.[1];
  if (trait) shape.traits.add(trait);
  else if (!NEUTRAL.test(method)) shape.traits.add("collaborator");
  if (/^read_(?:text|bytes)$|^open$/.test(method)) return decodedFlow(owner, "file");
  if (method === "join") return mergeFlows([partFlow(owner, "item")]);
  return RETURNS_RECEIVER.test(method) || trait === "mapping" ? owner : mergeFlows([owner, ...args]);
}

/** The content of a plain string literal. */
export function readStringLiteral(text: string): string | undefined {
  return /^(['"`])([^'"`\\{]*)\1$/.exec(text)?.[2];
}
