from django.db import models


class Quote(models.Model):
    amount = models.FloatField()
