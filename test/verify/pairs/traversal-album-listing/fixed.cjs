const { readdirSync } = require('node:fs');
const { join } = require('node:path');

function createGallery(photoRoot) {
  return {
    list(album) {
      const albums = readdirSync(photoRoot, { withFileTypes: true });
      if (!albums.some((entry) => entry.isDirectory() && entry.name === album)) return [];
      return readdirSync(join(photoRoot, album)).filter((name) => !name.startsWith('.'));
    },
  };
}

module.exports = { createGallery };
