import hashlib
import secrets

from django.db import models


class Player(models.Model):
    handle = models.SlugField(unique=True)
    password = models.CharField(max_length=200)

    def set_password(self, raw):
        salt = secrets.token_bytes(16)
        digest = hashlib.pbkdf2_hmac("sha256", raw.encode(), salt, 600_000)
        self.password = f"{salt.hex()}${digest.hex()}"
