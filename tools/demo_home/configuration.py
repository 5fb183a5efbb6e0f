"""Writes the configuration folder of a Home Assistant that listens on loopback and discovers nothing."""

import json
from pathlib import Path

# The demo_home component rewrites these files and reloads them.
DEFINED_IN_FILES = (
    "scene",
    "script",
    "group",
    "input_boolean",
    "input_button",
    "input_number",
    "input_select",
    "automation",
    "intent_script",
)

CONFIGURATION = """\
homeassistant:
  internal_url: http://127.0.0.1:{port}
api:
config:
conversation:
demo_home:
history:
recorder:
  commit_interval: 0
  # One device, so that a large home is not slowed down.
  include:
    entities: [switch.coffee_maker]
search:
logger:
  default: warning
"""


def write(folder: Path, port: int) -> None:
    storage = folder / ".storage"
    storage.mkdir(parents=True, exist_ok=True)
    includes = "".join(f"{domain}: !include {domain}s.yaml\n" for domain in DEFINED_IN_FILES)
    (folder / "configuration.yaml").write_text(CONFIGURATION.format(port=port) + includes)
    for domain in DEFINED_IN_FILES:
        (folder / f"{domain}s.yaml").write_text("[]" if domain in ("scene", "automation") else "{}")

    components = folder / "custom_components"
    components.unlink(missing_ok=True)
    components.symlink_to(Path(__file__).with_name("custom_components"))

    # `http:` in YAML is only a five-minute trial, after which Home Assistant listens on every interface.
    settings = {
        "server_host": ["127.0.0.1"],
        "server_port": port,
        "ssl_peer_certificate_remote": False,
        "cors_allowed_origins": [],
        "login_attempts_threshold": -1,
        "ip_ban_enabled": True,
        "ssl_profile": "intermediate_v6",
        "use_x_frame_options": True,
        "created_at": "2026-01-01T00:00:00+00:00",
        "error": None,
        "error_message": None,
    }
    data = {"pending": None, "yaml_migration_done": True, "stable": settings}
    (storage / "http").write_text(json.dumps({"version": 3, "minor_version": 2, "key": "http", "data": data}))

    # These steps add online integrations, so only the creation of a user is left to do.
    onboarding = storage / "onboarding"
    if not onboarding.exists():
        done = {"done": ["core_config", "analytics", "integration"]}
        onboarding.write_text(json.dumps({"version": 4, "minor_version": 1, "key": "onboarding", "data": done}))
