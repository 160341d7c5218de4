from django.db import models


class Animal(models.Model):
    tag = models.CharField(max_length=20)
    breed = models.CharField(max_length=40)
    for_sale = models.BooleanField(default=False)
