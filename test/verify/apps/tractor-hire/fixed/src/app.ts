import Database from 'better-sqlite3';
import Fastify from 'fastify';

export function buildApp() {
  const db = new Database(':memory:');
  db.exec(`CREATE TABLE machines (id INTEGER PRIMARY KEY, model TEXT, daily INTEGER, tracker_pin TEXT);
    INSERT INTO machines VALUES (1, 'Compact loader', 140, '7731'), (2, 'Round baler', 210, '0458')`);

  const app = Fastify();
  app.addHook('onClose', async () => { db.close(); });

  app.get<{ Querystring: { ids: string } }>('/compare', {
    schema: { querystring: { type: 'object', required: ['ids'], properties: { ids: { type: 'string' } } } },
  }, async (request) => {
    const ids = request.query.ids.split(',').slice(0, 10);
    const marks = ids.map(() => '?').join(',');
    return db.prepare(`SELECT model, daily FROM machines WHERE id IN (${marks})`).all(...ids);
  });

  return app;
}
