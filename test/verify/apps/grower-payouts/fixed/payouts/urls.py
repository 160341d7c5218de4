from Crypto.Cipher import AES
from django.urls import path
from django.utils.crypto import salted_hmac
from rest_framework.decorators import api_view, authentication_classes
from rest_framework.response import Response

from .models import BankDetail


def protect(iban):
    key = salted_hmac("payouts", "iban", algorithm="sha256").digest()
    cipher = AES.new(key, AES.MODE_GCM)
    body, tag = cipher.encrypt_and_digest(iban.encode())
    return cipher.nonce + tag + body


@api_view(["POST"])
@authentication_classes([])
def enrol(request):
    iban = str(request.data.get("iban", "")).replace(" ", "")
    if not 8 <= len(iban) <= 34:
        return Response({"detail": "Invalid IBAN"}, status=400)
    detail = BankDetail.objects.create(sealed_iban=protect(iban))
    return Response({"id": detail.pk}, status=201)


urlpatterns = [path("bank-details/", enrol)]
