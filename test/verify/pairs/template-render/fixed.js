exports.render = (text, data) => text.replace(/\{\{(.+?)\}\}/g, (_, code) => (Object.hasOwn(data, code) ? data[code] : ""));
