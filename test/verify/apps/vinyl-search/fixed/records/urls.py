from django.http import HttpResponse
from django.urls import path
from django.utils.html import format_html, format_html_join
from django.views import View

from .models import Record


class SearchView(View):
    def get(self, request):
        term = request.GET.get("q", "")
        found = Record.objects.filter(title__icontains=term)[:50]
        items = format_html_join("", "<li>{}</li>", ((r.title,) for r in found))
        heading = format_html("<h1>Results for {}</h1>", term)
        return HttpResponse(heading + format_html("<ul>{}</ul>", items))


urlpatterns = [path("search/", SearchView.as_view())]
