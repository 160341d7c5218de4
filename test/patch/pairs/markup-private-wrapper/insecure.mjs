const escapeHtml = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function element(tag, text) {
  return `<${tag}>${escapeHtml(text)}</${tag}>`;
}

export function heading(text, level) {
  return element(level, text);
}
