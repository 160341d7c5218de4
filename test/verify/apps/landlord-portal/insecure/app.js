require('dotenv').config();
const express = require('express');
const cookieParser = require('cookie-parser');
const auth = require('./middleware/auth');

const arrears = [{ landlord: 'okafor', flat: '2A', owed: 640 }];
const app = express();
app.use(cookieParser());

app.get('/arrears', auth, (req, res) => {
  res.json(arrears.filter((row) => row.landlord === req.landlord));
});

app.listen(process.env.PORT || 3000);
