const escapeHtml = require('escape-html');

const slots = ['Saturday 10:00', 'Saturday 11:30', 'Monday 17:00'];

module.exports = async function routes(app) {
  app.get('/', async () => slots);

  app.get('/next', async () => ({ label: escapeHtml(slots[0]) }));
};
