"""A stand-in for Claude on the loopback port given, whose every plan turns on the coffee maker."""

import json
import sys

from aiohttp import web

# Not reusable, so that the bridge must ask every time.
PLAN = {
    "kind": "plan",
    "steps": [{"do": "switch.turn_on", "entities": ["switch.coffee_maker"]}],
    "say": "",
    "reusable": False,
}


async def message(request: web.Request) -> web.Response:
    model = (await request.json())["model"]
    content = [{"type": "text", "text": json.dumps(PLAN)}]
    usage = {"input_tokens": 1000, "output_tokens": 50}
    reply = {"id": "msg_01", "type": "message", "role": "assistant", "model": model, "content": content}
    return web.json_response(reply | {"stop_reason": "end_turn", "stop_sequence": None, "usage": usage})


async def model(request: web.Request) -> web.Response:
    return web.json_response({"id": request.match_info["id"], "type": "model"})


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.post("/v1/messages", message), web.get("/v1/models/{id}", model)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), print=None)
