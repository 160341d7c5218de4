const fastify = require('fastify')();

fastify.register(require('./routes'), { prefix: '/viewings' });
fastify.get('/health', async () => ({ ok: true }));

fastify.listen({ port: process.env.PORT || 3000 }).catch((err) => {
  console.error(err);
  process.exit(1);
});
