const express = require('express');
const frost = require('./controllers/frost');

const app = express();
app.get('/stations', frost.list);
app.get('/frost', frost.reading);
app.listen(process.env.PORT || 3000);
