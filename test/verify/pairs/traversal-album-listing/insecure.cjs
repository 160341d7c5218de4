const { readdirSync } = require('node:fs');
const { join } = require('node:path');

function createGallery(photoRoot) {
  return {
    list(album) {
      return readdirSync(join(photoRoot, album)).filter((name) => !name.startsWith('.'));
    },
  };
}

module.exports = { createGallery };
