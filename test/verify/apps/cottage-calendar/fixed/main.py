import httpx
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, HttpUrl
from pydantic_settings import BaseSettings


class Settings(BaseSettings):
    feed_timeout: float = 3
    feed_hosts: set[str] = {"ical.stays.example", "calendar.lets.example"}


class Feed(BaseModel):
    cottage_id: int
    url: HttpUrl


settings = Settings()
app = FastAPI()


@app.post("/calendars/check")
async def check(feed: Feed):
    if feed.url.scheme != "https" or feed.url.port != 443 or feed.url.host not in settings.feed_hosts:
        raise HTTPException(400, "Feed host not allowed")
    try:
        async with httpx.AsyncClient(timeout=settings.feed_timeout) as client:
            reply = await client.get(str(feed.url))
    except httpx.HTTPError:
        raise HTTPException(502, "Feed unavailable")
    return {"bookings": reply.text.count("BEGIN:VEVENT"), "preview": reply.text[:200]}
