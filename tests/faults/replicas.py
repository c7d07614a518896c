"""Two API replicas, two engines behind a balancer, and reporting, on a cluster of their own."""

import asyncio
import secrets
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from tests.faults.cluster import Cluster, own_cluster
from tests.people import Office, open_office
from tests.servers import Process, Server, environment


@dataclass
class Replicas:
    cluster: Cluster
    apis: list[Process]
    engines: list[Process]
    reporting: Process
    office: Office


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
    writer.close()


@asynccontextmanager
async def _balancer(processes):
    """As a Kubernetes Service does, it gives each connection to the next replica that is up."""
    forwarding = []

    async def forward(reader, writer):
        forwarding.append(asyncio.current_task())
        first = len(forwarding) % len(processes)
        for process in processes[first:] + processes[:first]:
            with suppress(OSError):
                replies, requests = await asyncio.open_connection("127.0.0.1", process.port)
                await asyncio.gather(_copy(reader, requests), _copy(replies, writer))
                break
        writer.close()

    async with await asyncio.start_server(forward, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        await asyncio.gather(*forwarding)


@asynccontextmanager
async def replicated(folder):
    shared = {"service_token": secrets.token_urlsafe(32), "secret_key": secrets.token_urlsafe(32)}
    async with AsyncExitStack() as stack:

        def launch(service, number, **more):
            env = environment(data_dir=folder / "data", **shared, **more)
            process = Process(folder / f"{service}{number}.log", env, "serve", "--only", service)
            return stack.enter_context(process)

        engines = []
        engine_url = await stack.enter_async_context(_balancer(engines))  # It must end after them.
        engines += [launch("engine", 1), launch("engine", 2)]
        reporting = launch("reporting", 1)
        cluster = stack.enter_context(own_cluster())
        reporting.wait_until_up()
        addresses = {
            "database_url": cluster.url,
            "engine_url": engine_url,
            "reporting_url": reporting.url,
            "outbound_allow": "127.0.0.1/32",
        }
        apis = [launch("api", number, **addresses) for number in (1, 2)]
        for process in engines + apis:
            process.wait_until_up()
        office = await stack.enter_async_context(open_office(Server(apis[0])))
        yield Replicas(cluster, apis, engines, reporting, office)
