"""Moves reaching boards, against the baseline."""

import asyncio
import random

from tests.benchmarks import rigs
from tests.benchmarks.report import compare, line, p95

TABLES, SECONDS, EVERY = 200, 60, 5


async def padding_to_match(ours, base):
    """Bytes to add to the baseline's board, so that both updates are the same size."""
    tables = [rigs.HeadlongTable(ours.dm()), base.table(0)]
    for table in tables:
        await table.seat(1)
        for _ in range(3):
            await table.move()
        table.audience.leave()
    return tables[0].audience.boards[0].size - tables[1].audience.boards[0].size


async def interleaved(jobs, rounds, pause=0.01):
    """Each job's results, with the order changing every round and the first rounds left out."""
    results, order = [[] for _ in jobs], list(enumerate(jobs))
    for round in range(rounds + 10):
        random.Random(round).shuffle(order)
        for index, job in order:
            await asyncio.sleep(pause)
            results[index].append(await job())
    return [each[10:] for each in results]


async def fan_out(boards, moves, target):
    with rigs.headlong() as ours, rigs.baseline() as base:
        tables = [rigs.HeadlongTable(ours.dm()), base.table(await padding_to_match(ours, base))]
        for table in tables:
            await table.seat(boards)
        # The DM's console has asked for the odds, so the process that works them out is running.
        tables[0].dm.get(f"{tables[0].path}countdown/odds/").raise_for_status()
        mine, theirs = await interleaved([table.move for table in tables], moves)
        compare(
            f"Move to the last of {boards:,} boards",
            *([t[0] for t in each] for each in (mine, theirs)),
            target,
        )
        compare("  and to the DM's reply", *([t[1] for t in each] for each in (mine, theirs)))
        sizes = [table.audience.boards[0].size for table in tables]
        line("  an update, in bytes", f"{sizes[0]} against {sizes[1]}", sizes[0], 5000)
        used = [rigs.footprint(server.process.pid) for server in (ours, base)]
        for table in tables:
            table.audience.leave()
    return used


async def boards():
    await fan_out(6, 300, 0.75)
    ours, base = await fan_out(1000, 60, 0.33)
    ratio = ours[0] / base[0]
    line(
        "Memory with 1,000 boards",
        f"{ours[0]:.0f} MB against {base[0]:.0f} MB: {ratio:.2f}×",
        ratio,
        0.33,
    )
    line(
        "  threads, and open databases", f"{ours[1]} and {ours[2]} against {base[1]} and {base[2]}"
    )


async def evening(tables, seconds):
    """Every table moves every few seconds. The time of each move, None where a board missed it."""

    async def play(table, offset):
        loop, times = asyncio.get_running_loop(), []
        began = loop.time() + offset
        for turn in range(seconds // EVERY):
            await asyncio.sleep(began + turn * EVERY - loop.time())
            times.append((await table.move())[0])
        return times

    offsets = random.Random(seconds)
    played = await asyncio.gather(*(play(table, offsets.uniform(0, EVERY)) for table in tables))
    return [each for times in played for each in times]


async def seated(tables):
    for table in tables:
        await table.seat(5)
    return tables


def arrived(what, times):
    line(f"  updates lost, {what}", f"{times.count(None)} of {len(times)}", times.count(None), 0)
    return [each for each in times if each is not None]


async def club():
    with rigs.headlong() as ours, rigs.baseline() as base:
        padding, dm = await padding_to_match(ours, base), ours.dm()
        sides = [
            await seated([rigs.HeadlongTable(dm) for _ in range(TABLES)]),
            await seated([base.table(padding) for _ in range(TABLES)]),
        ]
        times = [[], []]
        # A minute each, in alternating thirds.
        for _ in range(3):
            for side, tables in enumerate(sides):
                times[side] += await evening(tables, SECONDS // 3)
    mine, theirs = arrived("Headlong", times[0]), arrived("baseline", times[1])
    compare(f"{TABLES} tables of 5 boards", mine, theirs, 0.5, by=p95)
