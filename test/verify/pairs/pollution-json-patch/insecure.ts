type Operation = { path: string; value: unknown };

export function applyPatch(doc: Record<string, any>, operations: Operation[]) {
  for (const op of operations) {
    const keys = op.path.split('/').slice(1);
    const leaf = keys.pop() as string;
    let node = doc;
    for (const key of keys) {
      if (node[key] === undefined) throw new Error('no such path');
      node = node[key];
    }
    node[leaf] = op.value;
  }
  return doc;
}
