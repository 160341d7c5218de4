import Fastify from 'fastify';

interface Card { name: string; cost: number; attack: number }

const cards: Card[] = [
  { name: 'Marsh Troll', cost: 4, attack: 5 },
  { name: 'Ember Sprite', cost: 1, attack: 2 },
];

// Rules look like "cost < 3".
function compile(rule: string): (card: Card) => boolean {
  return new Function('{ cost, attack }', `return ${rule};`) as (card: Card) => boolean;
}

const app = Fastify();
const body = { type: 'object', required: ['rule'], properties: { rule: { type: 'string', maxLength: 200 } } };

app.post<{ Body: { rule: string } }>('/cards/filter', { schema: { body } }, async (request, reply) => {
  try {
    return cards.filter(compile(request.body.rule));
  } catch {
    return reply.code(400).send({ error: 'Could not read that rule' });
  }
});

app.listen({ port: Number(process.env.PORT ?? 3000) });
