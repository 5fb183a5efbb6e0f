"""Runs Home Assistant or Piper in this process: launch.py PID_FILE OWNER_PID NAME ARGUMENT..."""

import os
import runpy
import signal
import sys
import threading
import time

GRACE_SECONDS = 20


def stop_after(owner: int) -> None:
    """Stop when the owner exits, even if it was killed and could not ask."""
    while os.path.exists(f"/proc/{owner}"):
        time.sleep(0.5)
    os.killpg(0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def keep_home_assistant_offline() -> None:
    """These integrations start without being configured, and would reach the internet."""
    from homeassistant import bootstrap

    bootstrap.DEFAULT_INTEGRATIONS.difference_update({"analytics", "marketplace"})
    bootstrap.DEFAULT_INTEGRATIONS_RECOVERY_MODE.discard("cloud")


def keep_zeroconf_off_the_network() -> None:
    """The ESPHome integration starts zeroconf, which would join every network. With no interface, it has no socket."""
    import zeroconf

    start = zeroconf.Zeroconf.__init__

    def start_without_interfaces(self: zeroconf.Zeroconf, **_: object) -> None:
        start(self, interfaces=[], unicast=True)

    zeroconf.Zeroconf.__init__ = start_without_interfaces  # type: ignore[method-assign,assignment]


def main() -> None:
    _, _pid_file, owner, module, *arguments = sys.argv
    if int(owner):
        threading.Thread(target=stop_after, args=(int(owner),), daemon=True).start()
    if module == "homeassistant":
        keep_home_assistant_offline()
        keep_zeroconf_off_the_network()
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
