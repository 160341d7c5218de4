const escape = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;");

function list(comments) {
  return comments.map((c) => `<li title="${escape(c.author)}">${escape(c.body)}</li>`).join("");
}

module.exports = { list };
