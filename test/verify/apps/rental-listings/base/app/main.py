from fastapi import Depends, FastAPI
from pydantic import BaseModel, Field
from sqlalchemy import text
from sqlalchemy.orm import Session

from app.database import get_session

app = FastAPI(title="Rentals")


class Search(BaseModel):
    max_rent: int = Field(gt=0, le=100000)


@app.post("/listings/search")
def search(query: Search, db: Session = Depends(get_session)):
    sql = "SELECT town, rent, beds FROM listing WHERE rent <= :rent"
    result = db.execute(text(sql), {"rent": query.max_rent})
    return [dict(row) for row in result.mappings()]
