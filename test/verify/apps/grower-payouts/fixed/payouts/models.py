from django.db import models


class BankDetail(models.Model):
    sealed_iban = models.BinaryField()
