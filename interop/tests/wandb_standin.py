"""A loopback server that answers what logging needs of the W&B API, and keeps the requests."""

import gzip
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass
class Request:
    path: str
    authorization: str
    content_type: str
    body: dict[str, Any]


class StandIn(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Request) -> dict[str, Any]:
        query, given = request.body.get("query", ""), request.body.get("variables") or {}
        if "upsertBucket" in query:
            project = {
                "id": "1",
                "name": given["project"],
                "entity": {"id": "2", "name": given["entity"]},
            }
            bucket = {"id": "3", "name": given["name"], "project": project, "historyLineCount": 0}
            first = not any("upsertBucket" in r.body.get("query", "") for r in self.requests)
            return {"data": {"upsertBucket": {"bucket": bucket, "inserted": first}}}
        if "createRunFiles" in query:
            files = [
                {"name": name, "uploadUrl": f"{self.url}/upload/{name}"} for name in given["files"]
            ]
            return {"data": {"createRunFiles": {"runID": "3", "uploadHeaders": [], "files": files}}}
        return {"data": {}} if query else {"exitcode": None, "limits": {}}


class Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        body = json.loads(self.read_body())
        request = Request(
            self.path, self.headers["Authorization"], self.headers["Content-Type"], body
        )
        answer = self.server.answer(request)
        self.server.requests.append(request)
        self.reply(answer)

    def do_PUT(self) -> None:
        self.read_body()
        self.reply({})

    def read_body(self) -> bytes:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

    def reply(self, answer: dict[str, Any]) -> None:
        body = json.dumps(answer).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the test's output clean."""
