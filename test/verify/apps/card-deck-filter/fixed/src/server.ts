import Fastify from 'fastify';

interface Card { name: string; cost: number; attack: number }

const cards: Card[] = [
  { name: 'Marsh Troll', cost: 4, attack: 5 },
  { name: 'Ember Sprite', cost: 1, attack: 2 },
];

// Rules look like "cost < 3".
function compile(rule: string): (card: Card) => boolean {
  const parts = /^(cost|attack) ?([<>]) ?(\d{1,3})$/.exec(rule);
  if (!parts) throw new Error('bad rule');
  const field = parts[1] as 'cost' | 'attack';
  const bound = Number(parts[3]);
  return (card) => (parts[2] === '<' ? card[field] < bound : card[field] > bound);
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
