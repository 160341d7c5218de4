import { transform } from "sucrase";

/** JavaScript with every line where it was. `commonJs` also turns imports and exports into `require` and `exports`. */
export function stripTypes(source: string, path: string, commonJs = false): string {
  return transform(source, {
    transforms: [
      "typescript",
      ...(path.endsWith("x") ? ["jsx" as const] : []),
      ...(commonJs ? ["imports" as const] : []),
    ],
    disableESTransforms: true,
    preserveDynamicImport: true,
    filePath: path,
  }).code;
}
