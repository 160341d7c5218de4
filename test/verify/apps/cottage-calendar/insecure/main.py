import httpx
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, HttpUrl
from pydantic_settings import BaseSettings


class Settings(BaseSettings):
    feed_timeout: float = 3


class Feed(BaseModel):
    cottage_id: int
    url: HttpUrl


settings = Settings()
app = FastAPI()


@app.post("/calendars/check")
async def check(feed: Feed):
    if feed.url.host == "localhost":
        raise HTTPException(400, "Feed host not allowed")
    try:
        async with httpx.AsyncClient(timeout=settings.feed_timeout) as client:
            reply = await client.get(str(feed.url))
    except httpx.HTTPError:
        raise HTTPException(502, "Feed unavailable")
    return {"bookings": reply.text.count("BEGIN:VEVENT"), "preview": reply.text[:200]}
