"""A test-taker's device on a bad network. Like the runner, it resends until it is answered."""

import asyncio
import json
import random
import time
from collections import Counter, defaultdict
from contextlib import suppress

from tests.wire import Line

PATIENCE_SECONDS = 15
MISHAPS = {"none": 80, "sent twice": 5, "reply lost": 5, "late copy": 5, "slow body": 5}


class Device:
    def __init__(self, person, ports, tally: Counter, seed):
        self.person, self._ports, self._tally = person, ports, tally
        self.receipts = defaultdict(set)  # every acknowledgement of each seq
        self.refusals = []  # replies that say neither "stored" nor "send it again"
        self._avoid_until = {}
        self.seq, self._late, self._random = 1, [], random.Random(seed)

    async def go_on(self, share):
        """Until this share of the person's steps is acknowledged, or one is refused."""
        while self.seq <= round(share * len(self.person.steps)) and not self.refusals:
            [mishap] = self._random.choices(list(MISHAPS), list(MISHAPS.values()))
            self._tally[mishap] += 1
            await self._send_with(mishap, self.seq)
            while not (self.seq in self.receipts or self.refusals):
                await asyncio.sleep(self._random.uniform(0.1, 1))
                await self._send(self.seq, self._any_port())
            self.seq += 1

    async def finish(self):
        await self.go_on(1)
        await asyncio.gather(*self._late)

    def _any_port(self):
        """Like a load balancer, it keeps away for a while from a replica that has hung."""
        awake = [it for it in self._ports if self._avoid_until.get(it, 0) < time.monotonic()]
        return self._random.choice(awake or self._ports)

    async def _send_with(self, mishap, seq):
        port = self._any_port()
        match mishap:
            case "sent twice":
                await asyncio.gather(self._send(seq, port), self._send(seq, self._any_port()))
            case "reply lost":
                with suppress(OSError), Line(port) as line:
                    await line.write(self.person.request(seq))
                    await asyncio.sleep(self._random.uniform(0, 0.05))
                await self._send(seq, self._any_port())
            case "late copy":
                self._late.append(asyncio.create_task(self._send_later(seq)))
                await self._send(seq, port)
            case "slow body":
                await self._send(seq, port, pause=self._random.uniform(0, 0.5))
            case _:
                await self._send(seq, port)

    async def _send_later(self, seq):
        await asyncio.sleep(self._random.uniform(0.1, 3))
        await self._send(seq, self._any_port())

    async def _send(self, seq, port, pause=0):
        request = self.person.request(seq)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                with Line(port) as line:
                    if pause:
                        await line.write(request[:-5])
                        await asyncio.sleep(pause)
                    status, body = await line.send(request[-5:] if pause else request)
        except (OSError, EOFError) as error:
            if isinstance(error, TimeoutError):
                self._avoid_until[port] = time.monotonic() + PATIENCE_SECONDS
            self._tally["no reply"] += 1
            return
        if status == 200:
            self.receipts[seq].add(body)
        elif status == 503:
            self._tally[json.loads(body)["code"]] += 1
        else:
            self.refusals.append(f"step {seq} got {status} {json.loads(body)['code']}")
