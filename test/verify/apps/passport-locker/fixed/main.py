from fastapi import FastAPI
from pydantic import BaseModel, Field

from sealing import seal

app = FastAPI()


class Traveller(BaseModel):
    surname: str = Field(max_length=80)
    passport: str = Field(min_length=6, max_length=40)


@app.post("/documents", status_code=201)
def lock(traveller: Traveller):
    return {"sealed": seal(f"{traveller.surname}:{traveller.passport}").hex()}
