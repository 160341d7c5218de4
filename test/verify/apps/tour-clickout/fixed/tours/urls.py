from django.http import HttpResponseBadRequest, HttpResponseRedirect
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET

from .models import Click

PARTNER = "book.coaches.example"


@require_GET
def click_out(request):
    destination = request.GET.get("to", f"https://{PARTNER}/")
    if not url_has_allowed_host_and_scheme(destination, {PARTNER}, require_https=True):
        return HttpResponseBadRequest("Unknown partner")
    Click.objects.create()
    return HttpResponseRedirect(destination)


urlpatterns = [path("out/", click_out)]
