const zlib = require("zlib");

exports.readBody = (body) => zlib.gunzipSync(body).toString();
