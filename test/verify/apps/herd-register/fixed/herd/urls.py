from django.http import JsonResponse
from django.urls import path

from .models import Animal


def for_sale(request):
    animals = Animal.objects.filter(for_sale=True)
    breed = request.GET.get("breed")
    if breed:
        animals = animals.filter(breed__iexact=breed)
    return JsonResponse({"animals": list(animals.values("tag", "breed"))})


urlpatterns = [path("animals/", for_sale)]
