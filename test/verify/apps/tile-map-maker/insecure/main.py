from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, Field

app = FastAPI()
TERRAIN = {"grass": ".", "water": "~", "rock": "#"}


class MapRequest(BaseModel):
    terrain: str = "grass"
    width: int = Field(16, ge=1)
    height: int = Field(16, ge=1)


@app.get("/terrain")
def terrain():
    return sorted(TERRAIN)


@app.post("/maps")
def blank_map(spec: MapRequest):
    tile = TERRAIN.get(spec.terrain)
    if tile is None:
        raise HTTPException(404, "Unknown terrain")
    rows = [tile * spec.width for _ in range(spec.height)]
    return {"rows": rows}
