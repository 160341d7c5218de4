import express from 'express';

const airports = [
  { code: 'AMS', name: 'Amsterdam Airport Schiphol' },
  { code: 'GIG', name: 'Rio de Janeiro Galeao Antonio Carlos Jobim International Airport' },
  { code: 'OSL', name: 'Oslo Airport Gardermoen' },
];

function matcher(text) {
  const needle = text.toLowerCase();
  return (airport) => airport.name.toLowerCase().includes(needle);
}

const app = express();

app.get('/airports', (req, res) => {
  const { q } = req.query;
  if (typeof q !== 'string' || q.length > 60) {
    return res.status(400).json({ error: 'q must be at most 60 characters' });
  }
  try {
    res.json(airports.filter(matcher(q)));
  } catch {
    res.json([]);
  }
});

app.listen(process.env.PORT || 3000);
