from django import forms
from django.http import JsonResponse
from django.middleware.csrf import get_token
from django.urls import path

from .models import Player


class SignupForm(forms.Form):
    handle = forms.SlugField(max_length=50)
    password = forms.CharField(min_length=8, max_length=200)


def signup(request):
    if request.method != "POST":
        return JsonResponse({"csrf": get_token(request)})
    form = SignupForm(request.POST)
    if not form.is_valid() or Player.objects.filter(handle=form.cleaned_data["handle"]).exists():
        return JsonResponse({"error": "Check your handle and password"}, status=400)
    player = Player(handle=form.cleaned_data["handle"])
    player.set_password(form.cleaned_data["password"])
    player.save()
    return JsonResponse({"id": player.pk}, status=201)


urlpatterns = [path("signup/", signup)]
