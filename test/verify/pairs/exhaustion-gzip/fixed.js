const zlib = require("zlib");

exports.readBody = (body) => zlib.gunzipSync(body, { maxOutputLength: 1 << 20 }).toString();
