const escapeHtml = (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function element(tag, text) {
  return `<header><${tag}>${escapeHtml(text)}</${tag}></header>`;
}

export function heading(text, level) {
  return element(level, text);
}
