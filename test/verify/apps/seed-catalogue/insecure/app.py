from pathlib import Path

from flask import Flask, jsonify
from lxml import etree


class Catalogue:
    def __init__(self, path):
        self.tree = etree.parse(str(path))

    def family(self, name):
        return self.tree.xpath(f"//seed[@listed='yes' and @family='{name}']/name/text()")


def create_app():
    app = Flask(__name__)
    catalogue = Catalogue(Path(__file__).with_name("seeds.xml"))

    @app.get("/families/<name>")
    def by_family(name):
        return jsonify(seeds=[str(n) for n in catalogue.family(name.lower())])

    return app
