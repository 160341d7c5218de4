const express = require('express');
const store = require('./store');

const app = express();

app.get('/scores', (req, res) => {
  res.json(store.top());
});

app.use((err, req, res, next) => {
  res.status(500).json({ error: 'Something went wrong' });
});

app.listen(process.env.PORT || 3000);
