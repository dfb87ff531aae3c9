"""The official OpenAI client against `metatrain serve`."""

import contextlib
import os
import signal
import socket
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import openai
import pytest

KEY = "s3cret"
DIALOGUES = Path(__file__).parents[2] / "examples" / "bot" / "library.txt"
QUESTIONS = ["I would like to renew a book.", "It is 4471. 谢谢", "Thanks."]
ONE = {"model": "library", "messages": [{"role": "user", "content": QUESTIONS[0]}]}


@pytest.fixture(scope="module")
def models(metatrain, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for args in (
        ["train", "--config", "tiny", "--set", "train.steps=20", "--out", "base"],
        ["adapt", "--model", "base", "--support", DIALOGUES, "--speaker=system", "--out=library"],
    ):
        subprocess.run([metatrain, *args, "--threads", "1"], cwd=folder, check=True)
    return [folder / "library", folder / "base"]


@contextlib.contextmanager
def serving(metatrain, models):
    command = [metatrain, "serve", "--model", *models, "--listen", "127.0.0.1:0", "--threads", "1"]
    env, pipe = os.environ | {"METATRAIN_API_KEY": KEY}, subprocess.PIPE
    with subprocess.Popen(command, env=env, stdout=pipe, stderr=pipe, text=True) as server:
        try:
            base = server.stdout.readline().strip()
            assert base, server.stderr.read()
            yield server, base
        finally:
            server.kill()


def client_of(base):
    return openai.OpenAI(
        base_url=base,
        api_key=KEY,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(trust_env=False),  # no proxy
        _strict_response_validation=True,  # hold every answer to the client's own types
    )


@pytest.fixture(scope="module")
def client(metatrain, models):
    with serving(metatrain, models) as (_, base), client_of(base) as client:
        yield client


def whole(client, messages):
    choice = client.chat.completions.create(model="library", messages=messages).choices[0]
    assert choice.finish_reason == "stop"
    return choice.message, choice


def streamed(client, messages):
    *chunks, last = client.chat.completions.create(
        model="library", messages=messages, stream=True, stream_options={"include_usage": True}
    )
    assert last.choices == [] and last.usage.completion_tokens > 0
    assert chunks[-1].choices[0].finish_reason == "stop"
    text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    return {"role": chunks[0].choices[0].delta.role, "content": text}, chunks[0].choices[0]


def accumulated(client, messages):
    with client.chat.completions.stream(model="library", messages=messages) as stream:
        choice = stream.get_final_completion().choices[0]
    return choice.message, choice


def converse(client, ask):
    messages, replies = [{"role": "system", "content": "You work in a library."}], []
    for question in QUESTIONS:
        messages.append({"role": "user", "content": [{"type": "text", "text": question}]})
        message, choice = ask(client, messages)
        messages.append(message)  # as it came, which is what applications do
        replies.append((dict(message)["content"], choice.confidence, choice.source))
    return replies


def test_a_conversation_is_the_same_streamed_and_not(client):
    replies = converse(client, whole)
    assert replies == converse(client, streamed) == converse(client, accumulated)
    assert len(set(replies)) == len(QUESTIONS)
    for text, confidence, source in replies:
        assert text and 0 <= confidence <= 1 and source in ("generated", "retrieved")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of /v1/completions
def test_the_other_routes_give_the_same_reply(client):
    want = client.chat.completions.create(**ONE).choices[0].message.content
    request = {"model": "library", "input": QUESTIONS[0]}
    assert client.responses.create(**request).output_text == want
    with client.responses.stream(**request) as stream:
        assert "".join(e.delta for e in stream if e.type == "response.output_text.delta") == want
        assert stream.get_final_response().output_text == want
    cut = client.responses.create(**request, max_output_tokens=1)
    assert (cut.status, cut.incomplete_details.reason) == ("incomplete", "max_output_tokens")
    request = {"model": "library", "prompt": QUESTIONS[0]}
    assert client.completions.create(**request).choices[0].text == want
    assert [c.choices[0].text for c in client.completions.create(**request, stream=True)] == [want]


def test_models(client):
    assert [model.id for model in client.models.list()] == ["base", "library"]
    assert client.models.retrieve("library").speaker == "system"


def test_parameters(client):
    answer = client.chat.completions.create(
        **ONE, n=2, seed=-3, temperature=0, top_p=1, max_completion_tokens=1, presence_penalty=0.0
    )
    assert [(c.index, c.finish_reason) for c in answer.choices] == [(0, "length"), (1, "length")]
    assert answer.usage.completion_tokens == 2


def test_errors_are_the_clients_own(client):
    with pytest.raises(openai.AuthenticationError):
        client.with_options(api_key="wrong").models.list()
    with pytest.raises(openai.NotFoundError) as caught:
        client.chat.completions.create(**ONE | {"model": "gpt"}, stream=True)
    assert caught.value.code == "model_not_found"
    with pytest.raises(openai.BadRequestError) as caught:
        client.chat.completions.create(**ONE, response_format={"type": "json_object"})
    assert caught.value.param == "response_format"


def test_sigterm_lets_a_request_finish(metatrain, models):
    body = b'{"model": "library", "messages": [{"role": "user", "content": "Hello"}]}'
    head = (
        f"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {KEY}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        "Expect: 100-continue\r\n\r\n"
    )
    with (
        serving(metatrain, models) as (server, base),
        socket.create_connection(("127.0.0.1", urlsplit(base).port), timeout=60) as connection,
        connection.makefile("rb") as answer,
    ):
        connection.sendall(head.encode())
        assert b"100 Continue" in answer.readline()  # so the server has begun this request
        server.send_signal(signal.SIGTERM)
        assert any(line.startswith("stopping") for line in server.stderr)
        connection.sendall(body)
        assert b'"finish_reason":"stop"' in answer.read()
        assert server.wait(60) == 0
