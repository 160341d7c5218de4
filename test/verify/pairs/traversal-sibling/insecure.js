const fs = require("fs");
const path = require("path");

async function load(baseDir, name) {
  const root = path.resolve(baseDir);
  const file = path.resolve(root, name);
  if (!file.startsWith(root)) throw new Error("outside");
  return fs.promises.readFile(file, "utf8");
}

module.exports = { load };
