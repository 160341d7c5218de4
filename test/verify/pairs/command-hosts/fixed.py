import asyncio
import shlex


async def lookup(hosts):
    process = await asyncio.create_subprocess_shell("getent hosts -- " + shlex.join(hosts))
    return await process.wait()
