const path = require('path');
const express = require('express');

const app = express();
const reviews = [];
app.set('view engine', 'ejs');
app.set('views', path.join(__dirname, 'views'));
app.use(express.urlencoded({ extended: false, limit: '8kb' }));

app.route('/reviews')
  .get((req, res) => res.render('reviews', { reviews }))
  .post((req, res) => {
    const { guest, text } = req.body ?? {};
    if (typeof guest !== 'string' || typeof text !== 'string') return res.sendStatus(400);
    reviews.unshift({ guest, text });
    reviews.splice(50);
    res.redirect('/reviews');
  });

app.listen(process.env.PORT || 3000);
