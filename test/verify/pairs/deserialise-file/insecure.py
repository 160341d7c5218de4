import json
import pickle


def restore(path):
    with open(path, "rb") as saved:
        return pickle.load(saved)
