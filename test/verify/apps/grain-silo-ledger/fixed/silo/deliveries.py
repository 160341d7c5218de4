from flask import Blueprint, jsonify, request

from . import db

bp = Blueprint("deliveries", __name__)


@bp.get("/")
def index():
    sql = "SELECT crop, tonnes FROM delivery WHERE tonnes >= ?"
    params = [request.args.get("min", 0, type=float)]
    crop = request.args.get("crop", "").replace(";", "")
    if crop:
        sql += " AND crop = ?"
        params.append(crop)
    rows = db.get().execute(sql, params).fetchall()
    return jsonify([dict(row) for row in rows])
