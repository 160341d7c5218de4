'use strict';

/** Turn contributed translations ({"menu.open": "Ouvrir"}) into a tree. */
function unflatten(flat) {
  const tree = Object.create(null);
  for (const [dotted, text] of Object.entries(flat)) {
    const parts = dotted.split('.');
    const last = parts.pop();
    let node = tree;
    for (const part of parts) {
      if (typeof node[part] !== 'object') node[part] = Object.create(null);
      node = node[part];
    }
    node[last] = String(text);
  }
  return tree;
}

/** Keys that a translation has not covered yet. */
function missing(reference, translation) {
  return Object.keys(reference).filter((key) => !Object.hasOwn(translation, key));
}

module.exports = {
  unflatten,
  missing,
};
