from django.db import models


class Click(models.Model):
    created = models.DateTimeField(auto_now_add=True)
