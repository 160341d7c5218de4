const fastify = require('fastify')();

const totals = { cheating: 0, abuse: 0, idle: 0 };

function audit(message) {
  console.log(`${new Date().toISOString()} [moderation] ${message}`);
}

const schema = {
  body: {
    type: 'object',
    required: ['player', 'category'],
    properties: {
      player: { type: 'string', maxLength: 120 },
      category: { type: 'string', enum: Object.keys(totals) },
    },
  },
};

fastify.post('/reports', { schema }, async ({ body }, reply) => {
  totals[body.category] += 1;
  audit(`${body.player} reported for ${body.category}`);
  return reply.code(202).send({ received: true });
});

fastify.get('/reports/totals', async () => totals);

fastify.listen({ port: process.env.PORT || 3000 });
