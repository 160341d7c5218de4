const cp = require("child_process");

exports.thumbnail = function (job) {
  return cp.execFileSync("convert", ["./" + job.input, "-resize", "64", "out.png"]);
};
