exports.deserialize = (text) => JSON.parse(text);
