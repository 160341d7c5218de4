from Crypto.Cipher import DES
from Crypto.Util.Padding import pad
from django.urls import path
from django.utils.crypto import salted_hmac
from rest_framework.decorators import api_view, authentication_classes
from rest_framework.response import Response

from .models import BankDetail


def protect(iban):
    key = salted_hmac("payouts", "iban", algorithm="sha256").digest()
    return DES.new(key[:8], DES.MODE_ECB).encrypt(pad(iban.encode(), 8))


@api_view(["POST"])
@authentication_classes([])
def enrol(request):
    iban = str(request.data.get("iban", "")).replace(" ", "")
    if not 8 <= len(iban) <= 34:
        return Response({"detail": "Invalid IBAN"}, status=400)
    detail = BankDetail.objects.create(sealed_iban=protect(iban))
    return Response({"id": detail.pk}, status=201)


urlpatterns = [path("bank-details/", enrol)]
