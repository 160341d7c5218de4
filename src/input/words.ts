import { InputError } from "./error.ts";

/** "1 file", "1,200 files". */
export function counted(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString("en-US")} ${n === 1 ? noun : plural}`;
}

/** One word of a command that a user may paste into a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Splits a command line at spaces, with a POSIX shell's quotes and backslashes. Nothing is expanded. */
export function splitWords(commandLine: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let at = 0; at < commandLine.length; at++) {
    const [character, next] = [commandLine.charAt(at), commandLine[at + 1]];
    if (character === "\\" && next !== undefined && (!quote || (quote === '"' && '"\\$`\n'.includes(next)))) {
      if (next !== "\n") word = (word ?? "") + next;
      at++;
    } else if (character === quote) quote = undefined;
    else if (!quote && (character === '"' || character === "'")) [quote, word] = [character, word ?? ""];
    else if (quote || !" \t\r\n".includes(character)) word = (word ?? "") + character;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  if (quote) throw new InputError(`the command has a ${quote} that is never closed. Close it, or write \\${quote}.`);
  return word === undefined ? words : [...words, word];
}

/** Such as `src/cart.js:8-15`. */
export function formatPlace(file: string, lines?: [number, number]): string {
  return lines ? `${file}:${lines[0]}${lines[1] > lines[0] ? `-${lines[1]}` : ""}` : file;
}
