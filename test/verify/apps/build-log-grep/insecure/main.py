from typing import Annotated

from fastapi import APIRouter, FastAPI, Query

import logtools

router = APIRouter(prefix="/builds/latest")


@router.get("/lines")
def lines(term: Annotated[str, Query(min_length=2, max_length=150)], limit: Annotated[int, Query(ge=1, le=100)] = 20):
    return {"lines": logtools.find(term, limit)}


app = FastAPI()
app.include_router(router)
