import ast
import operator

from django.urls import path
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

OPS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def calculate(node, names):
    if isinstance(node, ast.Constant):
        return float(node.value)
    if isinstance(node, ast.Name):
        return names[node.id]
    if isinstance(node, ast.BinOp):
        return OPS[type(node.op)](calculate(node.left, names), calculate(node.right, names))
    raise ValueError("unsupported expression")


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
            fee = calculate(ast.parse(data["formula"], mode="eval").body, {"price": data["price"]})
        except Exception:
            return Response({"detail": "Bad formula"}, status=400)
        return Response({"fee": round(fee, 2)})


urlpatterns = [path("api/fee/", FeeView.as_view())]
