const express = require('express');

const app = express();
app.use('/demos', require('./routes/demos'));
app.listen(process.env.PORT || 3000);
