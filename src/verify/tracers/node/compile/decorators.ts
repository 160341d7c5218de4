import { hasToken, kindOf, type MaybeNode, nodesOfKind, partsOf, type SyntaxNode } from "../../../../language/node.ts";
import { applyEdits, type Edit, insertAfter, insertBefore, replaceNode } from "./edit.ts";

const BUILT_IN_TYPES: Record<string, string> = { string: "String", number: "Number", boolean: "Boolean" };

/** Calls decorators as TypeScript's `experimentalDecorators` does: each member's, last first, and then the class's. */
const APPLY = `function $ocDecorate(made, entries) {
  const attempt = (read) => { try { const type = read(); return typeof type === "function" ? type : Object; } catch { return Object; } };
  for (const key of new Set([...entries.map((entry) => entry.key).filter((key) => key !== undefined), undefined])) {
    const own = entries.filter((entry) => entry.key === key).reverse();
    if (own.length === 0) continue;
    const owner = key === undefined || own[0].isStatic ? made : made.prototype;
    if (own[0].type) Reflect.defineMetadata?.("design:type", attempt(own[0].type), owner, key);
    if (own[0].parameters) Reflect.defineMetadata?.("design:paramtypes", own[0].parameters.map(attempt), owner, key);
    let descriptor = key === undefined ? undefined : Object.getOwnPropertyDescriptor(owner, key);
    for (const { read, index } of own) {
      if (index !== undefined) read()(owner, key, index);
      else if (key === undefined) made = read()(made) || made;
      else descriptor = read()(owner, key, descriptor) || descriptor;
    }
    if (descriptor) Object.defineProperty(owner, key, descriptor);
  }
  return made;
}`;

/** Replaces each decorator, on its own lines, with a note of it. The notes are applied once the class exists. */
export function lowerDecorators(root: SyntaxNode, source: string): string {
  const classes = nodesOfKind(root, ["class_declaration", "abstract_class_declaration"]);
  const edits = classes.flatMap((node, at) => lowerClass(node, `$ocDecorators${at}`));
  return edits.length === 0 ? source : `${applyEdits(source, edits)}\n${APPLY}\n`;
}

function lowerClass(node: SyntaxNode, list: string): Edit[] {
  const statement = kindOf(node.parent()) === "export_statement" ? (node.parent() ?? node) : node;
  const members = partsOf(node.field("body"));
  const note = (decorator: string, facts: string): string =>
    `${list}.push({${facts} read: () => ${decorator.slice(1)}});`;
  const classFacts = describeMember(members.find((member) => member.field("name")?.text() === "constructor"));
  const edits: Edit[] = [];
  for (const decorator of new Set([
    ...listDecorators(statement),
    ...(statement === node ? [] : listDecorators(node)),
  ])) {
    const isAfterExport = statement !== node && decorator.parent()?.id() === node.id();
    if (isAfterExport) edits.push(insertBefore(statement, note(joinLines(decorator), classFacts)));
    edits.push(replaceNode(decorator, isAfterExport ? "" : note(decorator.text(), classFacts)));
  }
  for (const [at, member] of members.entries()) {
    // A method's decorators stand before it, and a field's are inside it.
    const decorated = member.is("decorator") ? members.slice(at).find((next) => !next.is("decorator")) : member;
    for (const decorator of member.is("decorator") ? [member] : listDecorators(member))
      edits.push(replaceNode(decorator, `;static {${note(decorator.text(), describeMember(decorated))}}`));
    for (const [index, parameter] of partsOf(member.field("parameters")).entries())
      for (const decorator of listDecorators(parameter)) {
        const noted = note(joinLines(decorator), `${describeMember(member)} index: ${index},`);
        edits.push(insertBefore(member, `;static {${noted}}`), replaceNode(decorator, ""));
      }
  }
  if (edits.length === 0) return [];
  const name = node.field("name")?.text();
  const applied = insertAfter(statement, `;${name} = $ocDecorate(${name}, ${list});`);
  return [insertBefore(statement, `;const ${list} = [];`), ...edits, applied];
}

/** The fields of a note that say which member it is for, and the types that `emitDecoratorMetadata` would give. */
function describeMember(member: MaybeNode): string {
  const name = member?.field("name");
  if (!member || !name) return "";
  const key = kindOf(name) === "property_identifier" ? `"${name.text()}"` : name.text().replace(/^\[(.*)\]$/, "$1");
  const parameters = member.field("parameters");
  const types = parameters ? `parameters: [${partsOf(parameters).map(readType)}],` : `type: ${readType(member)},`;
  return name.text() === "constructor" ? types : `key: ${key}, isStatic: ${hasToken(member, "static")}, ${types}`;
}

function readType(node: SyntaxNode): string {
  const written = partsOf(node.field("type"))[0]?.text() ?? "";
  const name = written.endsWith("[]") ? "Array" : (/^[A-Za-z_$][\w$]*/.exec(written)?.[0] ?? "");
  return `() => ${Object.hasOwn(BUILT_IN_TYPES, name) ? BUILT_IN_TYPES[name] : /^[A-Z]/.test(name) ? name : "Object"}`;
}

function listDecorators(node: SyntaxNode): SyntaxNode[] {
  return node.children().filter((child) => child.is("decorator"));
}

function joinLines(decorator: SyntaxNode): string {
  const comments = nodesOfKind(decorator, ["comment"]).map((comment) => comment.text());
  return comments.reduce((text, comment) => text.replace(comment, ""), decorator.text()).replace(/\r?\n/g, " ");
}
