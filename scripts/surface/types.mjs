import { API, ModuleKind, SymbolFlags, TypeFlags } from "typescript/sync";

const OPTIONS = { strict: true, module: ModuleKind.NodeNext, types: ["node"], skipLibCheck: true };

/** Every export of a declaration file, down to each member, argument and result. Names of inner types play no part. */
export function readTypeFacts(declarations, cwd) {
  const api = new API({ cwd });
  try {
    const { checker } = api.createProgram([declarations], OPTIONS).getProject();
    const exports = checker.getExportsOfModule(checker.getSymbolOfSourceFile(declarations));
    return exports.flatMap((exported) => {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const type =
        symbol.flags & SymbolFlags.Value ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol);
      return [...walkType(checker, type, "overclaim", `.${exported.name}`, [])];
    });
  } finally {
    api.close();
  }
}

/** `parents` are the types being walked, so that a recursive type ends. */
function* walkType(checker, type, place, step, parents) {
  if (type.isUnionType()) {
    for (const variant of type.getTypes()) yield* walkType(checker, variant, place, step, parents);
    return;
  }
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) {
    yield [place, `${step}:${checker.typeToString(type)}`];
    return;
  }
  if (parents.includes(type.id)) return;
  const inside = [...parents, type.id];
  const symbol = type.getSymbol();
  if (checker.isArrayType(type) || checker.isTupleType(type) || symbol?.name === "Promise") {
    const wrapper = symbol?.name === "Promise" ? ".then" : "[]";
    for (const held of checker.getTypeArguments(type)) yield* walkType(checker, held, place, step + wrapper, inside);
  } else if (isFromPlatform(symbol) && !type.isMappedType()) {
    yield [place, `${step}:${symbol.name}`];
  } else {
    yield [place, step];
    for (const [name, part] of listParts(checker, type)) yield* walkType(checker, part, place + step, name, inside);
  }
}

/** Arguments go by position, since renaming one breaks no caller. */
function* listParts(checker, type) {
  for (const member of type.getProperties()) {
    const isInherited = member.declarations.length > 0 && isFromPlatform(member);
    if (!isInherited && member.name !== "prototype") yield [`.${member.name}`, checker.getTypeOfSymbol(member)];
  }
  for (const { valueType } of type.getIndexInfos()) yield [".*", valueType];
  for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
    for (const [at, argument] of signature.getParameters().entries()) {
      yield [`(${at})`, checker.getTypeOfSymbol(argument)];
    }
    yield ["()", signature.getReturnType()];
  }
}

/** Such as `AbortSignal` or `Error.stack`, which change with TypeScript and Node and not with this package. */
function isFromPlatform(symbol) {
  return symbol?.declarations.some(({ path }) => /\/lib\.[\w.]+\.d\.ts$|\/@types\/node\//.test(path)) ?? false;
}
