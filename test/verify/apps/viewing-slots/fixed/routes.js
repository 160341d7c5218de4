const escapeHtml = require('escape-html');

const slots = ['Saturday 10:00', 'Saturday 11:30', 'Monday 17:00'];

module.exports = async function routes(app) {
  app.get('/', async () => slots);

  app.get('/book', async (request, reply) => {
    const { name = '', agent = '' } = request.query;
    const fields = [
      `<input name="name" value="${escapeHtml(name)}">`,
      `<input type="hidden" name="agent" value="${escapeHtml(agent)}">`,
    ];
    return reply.type('text/html').send(`<h1>Book a viewing</h1><form>${fields.join('')}</form>`);
  });

  app.get('/next', async () => ({ label: escapeHtml(slots[0]) }));
};
