import hashlib

import yaml
from fastapi import FastAPI, HTTPException, UploadFile

app = FastAPI(title="Pipeline lint")
REQUIRED = ("name", "steps")
LIMIT = 32_000


def parse(raw: bytes) -> dict:
    try:
        document = yaml.safe_load(raw)
    except yaml.YAMLError:
        raise HTTPException(422, "Not valid YAML")
    if not isinstance(document, dict):
        raise HTTPException(422, "Expected a mapping")
    return document


@app.post("/lint")
async def lint(pipeline: UploadFile):
    raw = await pipeline.read(LIMIT + 1)
    if len(raw) > LIMIT:
        raise HTTPException(413, "File too large")
    document = parse(raw)
    return {
        "missing": [key for key in REQUIRED if key not in document],
        "checksum": hashlib.md5(raw, usedforsecurity=False).hexdigest(),
    }
