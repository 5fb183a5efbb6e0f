"""The instance commands of scripts/demo-home, which installs what they need and then runs this file."""

import argparse
import json
import os
import sys
from pathlib import Path

from tools.demo_home.api import DemoError
from tools.demo_home.instance import Instance

DEFAULT_HOME = Path(__file__).with_name("home.json")


def parse_arguments(cache: Path) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/demo-home")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary)
        sub.add_argument("--dir", type=Path, default=cache / "demo-home", help="the folder that holds this instance")
        return sub

    start = command("start", "start Home Assistant and Piper, and print the variables that reach them")
    start.add_argument("--port", type=int, help="default: the port of the last start, or a free one")
    start.add_argument("--home", type=Path, help="default: the home last loaded, or the demo home")
    start.add_argument("--owner", type=int, metavar="PID", help="stop when this process exits")
    command("stop", "stop Home Assistant and Piper")
    command("restart", "restart Home Assistant with the same port and tokens")
    command("load", "replace the whole home").add_argument("file", type=Path)
    fault = command("fault", "make an entity misbehave")
    fault.add_argument("entity")
    fault.add_argument("kind")
    fault.add_argument("seconds", type=float, nargs="?")
    return parser.parse_args()


def main() -> None:
    cache = Path(os.environ["DEMO_HOME_CACHE"])
    arguments = parse_arguments(cache)
    instance = Instance(arguments.dir.resolve(), cache / "voices", os.environ["DEMO_HOME_VOICE"])
    match arguments.command:
        case "start":
            home = arguments.home or (None if instance.env_file.exists() else DEFAULT_HOME)
            instance.start(arguments.port, arguments.owner, json.loads(home.read_text()) if home else None)
            print(instance.env_file.read_text(), end="")
        case "stop":
            instance.stop()
        case "restart":
            instance.restart()
        case "load":
            instance.call("load", json.loads(arguments.file.read_text()))
        case "fault":
            seconds = {} if arguments.seconds is None else {"seconds": arguments.seconds}
            instance.call("fault", {"entity_id": arguments.entity, "kind": arguments.kind, **seconds})


if __name__ == "__main__":
    try:
        main()
    except (DemoError, OSError, json.JSONDecodeError) as error:
        sys.exit(f"error: {error}")
