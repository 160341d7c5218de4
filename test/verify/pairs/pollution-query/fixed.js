exports.parse = function (query) {
  const result = Object.create(null);
  for (const pair of query.split("&")) {
    const [name, value] = pair.split("=");
    const keys = name.split(".");
    let node = result;
    for (const key of keys.slice(0, -1)) node = node[key] = node[key] || Object.create(null);
    node[keys.at(-1)] = value;
  }
  return result;
};
