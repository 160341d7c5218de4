exports.isEmail = (text) => /^[a-z0-9._-]+@[a-z]+\.[a-z]+$/.test(text);
