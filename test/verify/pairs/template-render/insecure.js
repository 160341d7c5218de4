exports.render = (text, data) => text.replace(/\{\{(.+?)\}\}/g, (_, code) => new Function("d", `with (d) return ${code}`)(data));
