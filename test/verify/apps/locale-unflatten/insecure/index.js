'use strict';

/** Turn contributed translations ({"menu.open": "Ouvrir"}) into a tree. */
function unflatten(flat) {
  const tree = {};
  for (const [dotted, text] of Object.entries(flat)) {
    const parts = dotted.split('.');
    const last = parts.pop();
    let node = tree;
    for (const part of parts) {
      if (!node[part]) node[part] = {};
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
