import asyncio
from pathlib import Path
from urllib.parse import unquote

PUBLIC = Path("public")


async def serve_asset(url_path):
    target = (PUBLIC / unquote(url_path).lstrip("/")).resolve()
    if not target.is_relative_to(PUBLIC.resolve()):
        return 403, b""
    if not target.is_file():
        return 404, b""
    return 200, await asyncio.to_thread(target.read_bytes)
