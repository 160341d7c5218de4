/** An import that means a file of the project. `pattern` may hold one `*`, whose match replaces the `*` of a target. */
export interface Alias {
  pattern: string;
  /** Paths from the project's root, which may lack an extension. The first that exists is used. */
  targets: string[];
  /** It applies only where Node finds nothing by itself. */
  isFallback?: boolean;
}

export type BrowserEnvironment = "jsdom" | "happy-dom";

/** What the config files of one folder say about the files in and below it. Paths are from the project's root. */
export interface Scope {
  folder: string;
  aliases?: Alias[];
  /** Names that a bundler replaces. Null stands for a value that only running the config would give. */
  constants?: Record<string, { value: unknown } | null>;
  /** The package whose `jsx-runtime` JSX calls. */
  jsxImportSource?: string;
  /** The functions that JSX calls instead, such as `h`. */
  jsxFactory?: string;
  jsxFragmentFactory?: string;
  browser?: BrowserEnvironment;
  /** The source of the package's main module. */
  entry?: string;
}

/** The scopes that hold a file, nearest first. */
export function findScopes(scopes: Scope[], file: string): Scope[] {
  return scopes
    .filter(({ folder }) => folder === "." || file.startsWith(`${folder}/`))
    .sort((a, b) => (b.folder === "." ? 0 : b.folder.length) - (a.folder === "." ? 0 : a.folder.length));
}

export function findSetting<Key extends keyof Scope>(scopes: Scope[], file: string, key: Key): Scope[Key] | undefined {
  return findScopes(scopes, file).find((scope) => scope[key] !== undefined)?.[key];
}
