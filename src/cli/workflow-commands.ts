/**
 * GitHub's runner obeys `::name::` at the start of a line, after any white space. A lone CR also ends a line. The closing
 * colons are not looked for, as the runner's search may pass over an invisible character between them.
 */
const AT_LINE_START = /(?<![^\r\n])((?:[^\S\r\n]|\x85)*):(?=:)/g;
/** Anywhere in a line, GitHub's runner obeys `##[name]`, and Azure's agent obeys `##vso[name]` and warns of `##vso`. */
const ANYWHERE = /(?<=#)#(?=\[|vso)/gi;

/**
 * Writes one character of each command as a `\u` escape. In JSON these characters can only be inside a string, so the
 * JSON keeps its value.
 */
export function escapeWorkflowCommands(text: string): string {
  return text.replace(AT_LINE_START, "$1\\u003a").replace(ANYWHERE, "\\u0023");
}

/**
 * Only a whole line shows whether a text is a command, so this is done on the stream, after all layout. It is done
 * outside CI too: a container in a job lacks the runner's variables, and saved output may be printed by a later step.
 */
export function escapeWorkflowCommandsOn(stream: NodeJS.WriteStream): void {
  const write = stream.write;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean =>
    Reflect.apply(write, stream, [typeof chunk === "string" ? escapeWorkflowCommands(chunk) : chunk, ...rest]);
}
