const cp = require("child_process");

exports.thumbnail = function (job) {
  return cp.execSync(`convert "${job.input}" -resize 64 out.png`);
};
