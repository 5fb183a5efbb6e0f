"""Holds the bridge's requests, and the stand-in that answers them, to the official SDK.

Usage: check.py STAND_IN_URL KEY FILE. The file has the bridge's requests, and the statuses that the stand-in will
give once it has answered them.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import anthropic
from anthropic.types import Message, ModelInfo
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from anthropic.types.shared import ErrorResponse
from pydantic import TypeAdapter

REQUEST = TypeAdapter(MessageCreateParamsNonStreaming)
KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf", "description"}
MOST_OPTIONAL = 24
MOST_UNIONS = 16


def plain(value: Any) -> Any:
    """Pydantic validates an iterable only as it is read."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [plain(item) for item in value]
    return value


def nodes(schema: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield schema
    items = [schema["items"]] if "items" in schema else []
    for inner in [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *items]:
        yield from nodes(inner)


def check_schema(schema: dict[str, Any]) -> None:
    optional = unions = 0
    for node in nodes(schema):
        assert node.keys() <= KEYWORDS, f"unsupported keywords: {node.keys() - KEYWORDS}"
        if "anyOf" in node:
            assert node.keys() <= {"anyOf", "description"}, "anyOf must stand alone"
            unions += 1
        elif node["type"] == "object":
            assert node["additionalProperties"] is False
            assert list(node["properties"])[: len(node["required"])] == node["required"], "required ones come first"
            optional += len(node["properties"]) - len(node["required"])
        else:
            assert node["type"] in {"array", "string", "integer", "number", "boolean"}
    assert optional <= MOST_OPTIONAL and unions <= MOST_UNIONS
    print(f"schema: {optional} optional and {unions} union parameters")


def check_request(request: dict[str, Any]) -> None:
    # Validation drops the keys that it does not know, so an unchanged request has none.
    assert plain(REQUEST.validate_python(request)) == request, "the request has keys that the SDK does not know"
    assert request["messages"][-1]["role"] == "user", "there is no prefill"
    check_schema(request["output_config"]["format"]["schema"])


def check_error(client: anthropic.Anthropic, request: dict[str, Any], status: int) -> None:
    try:
        client.messages.create(**request)
    except anthropic.APIStatusError as error:
        assert error.status_code == status
        print(status, type(error).__name__, ErrorResponse.model_validate(error.body).error.type)
    else:
        raise AssertionError(f"there was no {status}")


def main(url: str, key: str, file: str) -> None:
    # Nothing of the developer's own account may reach the stand-in.
    for name in [name for name in os.environ if name.startswith("ANTHROPIC_")]:
        del os.environ[name]
    given = json.loads(Path(file).read_text("utf-8"))
    client = anthropic.Anthropic(base_url=url, api_key=key, max_retries=0)
    requests = [json.loads(body) for body in given["bodies"]]
    for request in requests:
        check_request(request)
        message = Message.model_validate(client.messages.with_raw_response.create(**request).http_response.json())
        assert message.stop_reason == "end_turn" and not message.model_extra
        ModelInfo.model_validate(client.models.with_raw_response.retrieve(request["model"]).http_response.json())
    for status in given["statuses"]:
        check_error(client, requests[0], status)
    check_error(client.with_options(api_key="wrong"), requests[0], 401)


if __name__ == "__main__":
    main(*sys.argv[1:])
