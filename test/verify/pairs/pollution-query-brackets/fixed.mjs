const reserved = (key) => key in Object.prototype || key === 'prototype';

export function parseQuery(query) {
  const result = {};
  for (const [name, value] of new URLSearchParams(query)) {
    const keys = name.replaceAll(']', '').split('[');
    if (keys.some(reserved)) continue;
    let node = result;
    for (const key of keys.slice(0, -1)) {
      if (typeof node[key] !== 'object') node[key] = {};
      node = node[key];
    }
    node[keys.at(-1)] = value;
  }
  return result;
}
