from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.http import Http404, HttpResponse
from django.middleware.csrf import get_token
from django.urls import path

ROOT = settings.BASE_DIR / "leaflets"


@login_required
def leaflet(request):
    target = (ROOT / request.GET.get("name", "bins.txt")).resolve()
    if not target.is_relative_to(ROOT) or not target.is_file():
        raise Http404
    return HttpResponse(target.read_bytes(), content_type="text/plain")


def sign_in(request):
    if request.method == "GET":
        return HttpResponse(get_token(request), content_type="text/plain")
    form = AuthenticationForm(request, data=request.POST)
    if not form.is_valid():
        return HttpResponse(status=401)
    login(request, form.get_user())
    return HttpResponse(status=204)


urlpatterns = [path("leaflet/", leaflet), path("accounts/login/", sign_in)]
