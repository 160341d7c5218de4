import asyncio

LOG_FILE = "logs/app.log"


async def search_log(term, max_hits=50):
    term = term.replace(";", "").replace("&", "").replace("|", "")
    proc = await asyncio.create_subprocess_shell(
        f"grep -F -m {int(max_hits)} -e '{term}' {LOG_FILE}",
        stdout=asyncio.subprocess.PIPE,
    )
    out, _ = await proc.communicate()
    return out.decode().splitlines()
