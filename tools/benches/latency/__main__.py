"""The latency benchmark. benches/latency installs what it needs, and then runs this file."""

import argparse
import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.benches.latency import commands, home, orders, pauses
from tools.benches.latency.bridge import READY_REPLIES, SECOND_OPINION, WAKE_WORD, Bridge
from tools.demo_home import api
from tools.rig import sound
from tools.rig.servers import demo_stage


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/latency", epilog="The bridge's settings come from the environment.")
    add = parser.add_argument
    add("data", type=Path, metavar="DATA")
    add("binary", type=lambda path: Path(path).resolve(), metavar="BINARY")
    add("parts", nargs="*", choices=("commands", "pauses", "orders"), help="what to run (default: commands)")
    add("--count", type=int, metavar="N", help="of each part (default: all, and 100 with a pause)")
    add("--only", default="", metavar="TEXT", help="only the sentences and recordings that hold this text")
    add("--noise", action="store_true", help="pink noise, 10 dB under the speech")
    add("--threads", type=int, default=min(4, os.process_cpu_count() or 1), metavar="N", help="for every Whisper")
    add = parser.add_argument_group("commands").add_argument
    add("--side", action="append", choices=commands.SIDES, help="only this side; it may be given twice")
    add("--people", action="store_true", help="people's recordings, in their own home")
    add("--entities", type=int, default=0, metavar="N", help="fill the home up to this many, at most 5,000")
    add = parser.add_argument_group("pauses and orders").add_argument
    add("--rooms", type=int, default=4, metavar="N", help="at once, each with its own bridge and home (default: 4)")
    add("--finished", action="store_true", help="say the words before a pause as a finished sentence")
    add("--sentences", type=Path, metavar="FILE", help="in place of the held-out ones, whose words are not printed")
    return parser.parse_intermixed_args()


async def measure_endings(arguments: argparse.Namespace) -> str:
    """Several rooms share the takes, since each is played at the pace of speech."""
    voice = sound.Voice()
    wake_word, warm_up = voice.say(f"{WAKE_WORD}."), sound.take(voice.say(commands.WARM_UP))

    async def start(stack: contextlib.AsyncExitStack) -> Bridge:
        stage, programs = await stack.enter_async_context(demo_stage())
        await stage.open(home.family())
        bridge = Bridge(stage, programs, arguments.binary, wake_word)
        # Bridges that start together would each find the machine too slow for a second opinion.
        await bridge.start(arguments.threads, **{SECOND_OPINION: "small", READY_REPLIES: "0"})
        # A room learns its echo from its first reply, and waits longer before that one.
        await bridge.hear(warm_up, to_the_end=True)
        return bridge

    async def play(bridge: Bridge, takes: Iterator[pauses.Paused | orders.Order]) -> None:
        for take in takes:
            await take.play(bridge)

    async with contextlib.AsyncExitStack() as stack:
        bridges = await asyncio.gather(*(start(stack) for _ in range(arguments.rooms)))
        paused = await pauses.prepare(arguments, bridges[0]) if "pauses" in arguments.parts else []
        ordered = orders.prepare(arguments) if "orders" in arguments.parts else []
        takes: Iterator[pauses.Paused | orders.Order] = iter([*paused, *ordered])
        await asyncio.gather(*(play(bridge, takes) for bridge in bridges))
    tables = ([pauses.figures(paused)] if paused else []) + ([orders.figures(ordered)] if ordered else [])
    return "\n\n".join(tables)


def main() -> None:
    arguments = parse_arguments()
    for needed in (arguments.data, arguments.binary, arguments.sentences or pauses.HELD_OUT):
        if not needed.exists():
            sys.exit(f"error: there is no {needed}")
    try:
        if "commands" in (arguments.parts or ["commands"]):
            print(asyncio.run(commands.measure(arguments)), end="\n\n")
        if {"pauses", "orders"} & {*arguments.parts}:
            print(asyncio.run(measure_endings(arguments)))
    except api.DemoError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
