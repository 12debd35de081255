"""Telemetry through ssh, for a desktop that cannot open an inbound port.

The robot is told that its broker is on its own loopback. The desktop logs in to the brick and
forwards that port to the real broker.
"""

import asyncio
from collections.abc import Callable

from animat.errors import AnimatError
from animat_desktop import roster

RETRY_S = 2.0
_LONGEST_WAIT_S = 30.0  # A login costs the brick seconds, which its robot needs.


async def keep_tunnels(host: str, port: int, report: Callable[[str], None]) -> None:
    """Until cancelled, hold a tunnel from each brick deployed with --tunnel to this broker."""
    keepers: dict[str, asyncio.Task[None]] = {}
    try:
        while True:
            wanted = {brick.serial for brick in roster.known_bricks() if brick.tunnel}
            for serial in wanted - set(keepers):
                keepers[serial] = asyncio.create_task(_keep(serial, host, port, report))
            for serial in set(keepers) - wanted:
                keepers.pop(serial).cancel()
            await asyncio.sleep(RETRY_S)
    except AnimatError as error:
        report(str(error))
    finally:
        for keeper in keepers.values():
            keeper.cancel()
        await asyncio.gather(*keepers.values(), return_exceptions=True)


async def _keep(serial: str, host: str, port: int, report: Callable[[str], None]) -> None:
    # asyncssh is slow to import, and most monitors have no tunnel.
    from animat_desktop.deploy.brick import visit
    from animat_desktop.deploy.login import Login

    last, wait_s = "", RETRY_S
    while known := roster.with_serial(serial):
        try:
            async with visit(known.ssh, Login(), known) as brick:
                if brick.known and brick.known != known:
                    brick.remember(brick.known.name, brick.known.tunnel)
                if brick.serial != serial:
                    raise AnimatError(f"Another brick now answers at {known.address}.")
                if not await brick.open_tunnel(host, port):
                    raise AnimatError("Another command or desktop holds it.")
                report(last := f"{known.name}: the tunnel is open.")
                wait_s = RETRY_S
                await brick.connection.wait_closed()
                raise ConnectionResetError
        except AnimatError as error:
            if (text := f"{known.name}: no tunnel. {error}") != last:
                report(last := text)
        await asyncio.sleep(wait_s)
        wait_s = min(2 * wait_s, _LONGEST_WAIT_S)
