exports.deserialize = (text) => eval("(" + text + ")");
