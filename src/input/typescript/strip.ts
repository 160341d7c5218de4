import { transform } from "sucrase";

/** JavaScript with every line where it was. */
export function stripTypes(source: string, path: string): string {
  return transform(source, {
    transforms: ["typescript", ...(path.endsWith("x") ? ["jsx" as const] : [])],
    disableESTransforms: true,
    preserveDynamicImport: true,
    filePath: path,
  }).code;
}
