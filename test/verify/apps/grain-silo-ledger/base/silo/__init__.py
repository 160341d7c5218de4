from flask import Flask

from . import db, deliveries


def create_app():
    app = Flask(__name__)
    app.teardown_appcontext(db.close)
    app.register_blueprint(deliveries.bp, url_prefix="/deliveries")
    return app
