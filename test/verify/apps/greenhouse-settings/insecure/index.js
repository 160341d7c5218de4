const express = require('express');
const merge = require('./merge');

const defaults = () => ({ vents: { openAt: 24, closeAt: 18 }, misting: { minutes: 5 } });
const app = express();
app.use(express.json());

app.get('/climate/defaults', (req, res) => res.json(defaults()));

app.post('/climate/preview', (req, res) => {
  if (!req.body) return res.sendStatus(400);
  res.json(merge(defaults(), req.body));
});

app.listen(process.env.PORT || 3000);
