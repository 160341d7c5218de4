type Operation = { path: string; value: unknown };

export function applyPatch(doc: Record<string, any>, operations: Operation[]) {
  for (const op of operations) {
    const keys = op.path.split('/').slice(1);
    const leaf = keys.pop() as string;
    let node = doc;
    for (const key of keys) {
      if (!Object.hasOwn(node, key) || typeof node[key] !== 'object') throw new Error('no such path');
      node = node[key];
    }
    Object.defineProperty(node, leaf, { value: op.value, writable: true, enumerable: true, configurable: true });
  }
  return doc;
}
