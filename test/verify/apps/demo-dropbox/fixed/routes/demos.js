const crypto = require('crypto');
const fs = require('fs/promises');
const path = require('path');
const multer = require('multer');
const router = require('express').Router();

const DIR = path.join(__dirname, '..', 'inbox');
const upload = multer({ storage: multer.memoryStorage(), limits: { fileSize: 5e6 } });

router.post('/', upload.single('track'), async (req, res) => {
  if (!req.file || typeof req.body.title !== 'string') {
    return res.status(400).json({ error: 'track and title are required' });
  }
  await fs.mkdir(DIR, { recursive: true });
  const name = `${crypto.randomUUID()}.audio`;
  await fs.writeFile(path.join(DIR, name), req.file.buffer);
  const checksum = crypto.createHash('md5').update(req.file.buffer).digest('hex');
  res.status(201).json({ name, title: req.body.title, checksum });
});

module.exports = router;
