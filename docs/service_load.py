"""Sends one row at a time to a running service, and prints the errors, the rate and the latency.

    python3 service_load.py URL ROWS.jsonl CLIENTS SECONDS

Each client keeps its connection open, and sends its next row as soon as it has an answer.
"""

import asyncio
import itertools
import pathlib
import re
import statistics
import sys
import time
import urllib.parse


async def main(url: str, rows: str, clients: int, seconds: float) -> None:
    place = urllib.parse.urlsplit(url)
    top = f"POST {place.path}?{place.query} HTTP/1.1\r\nHost: {place.netloc}\r\n".encode()
    requests = itertools.cycle(
        top + b"Content-Length: %d\r\n\r\n[%s]" % (len(row) + 2, row)
        for row in pathlib.Path(rows).read_bytes().splitlines()
    )
    millis: list[float] = []
    failed: list[bytes] = []
    end = time.perf_counter() + seconds

    async def client() -> None:
        reader, writer = await asyncio.open_connection(place.hostname, place.port)
        while (start := time.perf_counter()) < end:
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
            millis.append(1000 * (time.perf_counter() - start))
            if not head.startswith(b"HTTP/1.1 200"):
                failed.append(body)
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    cuts = statistics.quantiles(millis, n=100)
    print(f"{len(millis)} requests, {len(failed)} errors, {len(millis) / seconds:.0f} a second")
    print(f"median {cuts[49]:.2f} ms, 99th percentile {cuts[98]:.2f} ms", *failed[:1])


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])))
