module.exports = function merge(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (!Object.hasOwn(target, key) || typeof target[key] !== typeof value) continue;
    if (value && typeof value === 'object') {
      target[key] ??= {};
      merge(target[key], value);
    } else if (typeof value === 'number') {
      target[key] = value;
    }
  }
  return target;
};
