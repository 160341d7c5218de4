exports.parse = function (query) {
  const result = {};
  for (const pair of query.split("&")) {
    const [name, value] = pair.split("=");
    const keys = name.split(".");
    let node = result;
    for (const key of keys.slice(0, -1)) node = node[key] = node[key] || {};
    node[keys.at(-1)] = value;
  }
  return result;
};
