export function set(object, path, value) {
  const keys = path.split(".");
  if (keys.some((key) => key in Object.prototype)) throw new Error("bad key");
  const last = keys.pop();
  let node = object;
  for (const key of keys) node = node[key] ??= {};
  node[last] = value;
}
