"""conda_install.py FOLDER LIST: installs conda-forge's packages on a machine that has no conda."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(folder: str, listing: str) -> None:
    lines = Path(listing).read_text().splitlines()
    specs = [line for line in lines if line and not line.startswith("#")]
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=system)
    await rattler.install(records, target_prefix=folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
    # Rattler's threads outlive the call, and now and then crash an interpreter that shuts down.
    os._exit(0)
