import * as yaml from "yaml";

export const BARE_TAG = 'a value that starts with "!" needs quotes.';

export interface Pitfall {
  offset: number;
  message: string;
}

/** Finds text that is valid YAML, but means something other than its writer intended. */
export function findYamlPitfalls(tree: yaml.Document, text: string): Pitfall[] {
  const found: Pitfall[] = [];
  const anchors = new Map<string, yaml.Node>();
  const aliased = new Set<yaml.Node>();
  const note = (node: yaml.Node, message: string | undefined): void => {
    if (message) found.push({ offset: node.range?.[0] ?? 0, message });
  };
  yaml.visit(tree, {
    Node(_key, node, ancestors): void {
      if (node.anchor) anchors.set(node.anchor, node);
      if (node.tag === "!") note(node, BARE_TAG);
      if (isUnquoted(node)) note(node, checkUnquoted(node, text));
      if (!yaml.isAlias(node)) return;
      const target = anchors.get(node.source);
      if (target) aliased.add(target);
      if (!target) note(node, `a value that starts with "*" needs quotes: "*${node.source}".`);
      else if (ancestors.some((ancestor) => ancestor === target)) {
        note(node, `the alias *${node.source} refers to itself. Write the value out.`);
      }
    },
  });
  // `replace: && ready` is the word "ready" with an anchor that nothing uses.
  for (const [name, node] of anchors) {
    if (aliased.has(node) || !isUnquoted(node)) continue;
    note(
      node,
      `YAML reads "&${name}" as an anchor, which nothing uses. Put the value in quotes, or remove the anchor.`,
    );
  }
  return found;
}

function isUnquoted(node: yaml.Node): node is yaml.Scalar {
  return yaml.isScalar(node) && node.type === "PLAIN";
}

function checkUnquoted({ source = "", range }: yaml.Scalar, text: string): string | undefined {
  if (/^[“„‘][^“”‘’]*[”“’]$/.test(source)) {
    return `${source.slice(0, 60)} is in curly quotes, which would become part of it. Use ' or ".`;
  }
  const end = range?.[1] ?? 0;
  const number = /^ (#\d+)/.exec(text.slice(end, end + 12))?.[1];
  if (number === undefined || !source.includes(" ")) return undefined;
  return `YAML drops the text from "${number}" on as a comment. Put the value in quotes, or a space after the "#".`;
}
