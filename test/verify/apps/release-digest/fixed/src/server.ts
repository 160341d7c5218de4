import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import { digest } from './digest';

const Release = z.object({
  channel: z.enum(['stable', 'beta']),
  notes: z.string().min(1).max(2000),
});

const app = express();
app.use(express.json());

app.post('/releases/digest', async (req: Request, res: Response) => {
  const parsed = Release.safeParse(req.body);
  if (!parsed.success) {
    res.status(400).json({ error: 'Invalid release' });
    return;
  }
  res.json({ channel: parsed.data.channel, sha256: await digest(parsed.data.notes) });
});

app.listen(Number(process.env.PORT ?? 3000));
