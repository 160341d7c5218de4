from django.urls import path
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView


class FeeSerializer(serializers.Serializer):
    price = serializers.FloatField(min_value=0)
    formula = serializers.CharField(max_length=200)


class FeeView(APIView):
    authentication_classes = []

    def post(self, request):
        form = FeeSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        data = form.validated_data
        try:
            fee = float(eval(data["formula"], {"price": data["price"]}))
        except Exception:
            return Response({"detail": "Bad formula"}, status=400)
        return Response({"fee": round(fee, 2)})


urlpatterns = [path("api/fee/", FeeView.as_view())]
