from fastapi import Depends, FastAPI

from auth import current_artist

app = FastAPI()
EARNINGS = {"mara": [120.5, 98.2], "theo": [14.0]}


@app.get("/statement")
def statement(artist: str = Depends(current_artist)):
    return {"artist": artist, "total": sum(EARNINGS.get(artist, []))}
