"""The guards of `terravane app`, against a server of our own."""

import json
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from support import TERRAVANE, cli


def send(server, method, path, body=None, **headers):
    own = {"Origin": f"http://{server.host}"} if method == "POST" else {}
    given = {name: value for name, value in (own | headers).items() if value is not None}
    with closing(HTTPConnection(server.host)) as connection:
        connection.request(method, path.replace("TOKEN", server.token), body, given)
        response = connection.getresponse()
        return response.status, response.read()


def call(server, tab="a", **request):
    _, body = send(server, "POST", f"/TOKEN/call/{tab}", f"[]\n{json.dumps(request)}\n")
    outcomes = map(json.loads, iter(body.split(b"\n")))
    return json.loads(next(each for each in outcomes if each["kind"] != "progress")["text"])


def test_it_listens_on_the_loopback_address_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(("method", "rest"), [("GET", ""), ("POST", "call/a")])
@pytest.mark.parametrize(
    ("start", "headers", "status"),
    [
        ("/TOKEN/", {}, 200),
        ("/", {}, 403),
        ("/guess/", {}, 403),
        ("/TOKENx/", {}, 403),
        ("/TOKEN/../", {}, 403),
        ("/TOKEN/", {"Host": "elsewhere.invalid"}, 403),
        ("/TOKEN/", {"Origin": "http://elsewhere.invalid"}, 403),
        ("/TOKEN/", {"Origin": "null"}, 403),
    ],
)
def test_only_its_own_page_is_served(server, method, rest, start, headers, status):
    body = '[]\n{"do": "list_worlds"}\n' if method == "POST" else None
    assert send(server, method, start + rest, body, **headers)[0] == status


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ('[]\n{"do": "list_worlds"}\n', {"Origin": None}, 403),
        ("", {"Content-Length": str(1 << 40)}, 413),
        ("nonsense", {}, 400),
        ("[5]\n{}\nab", {}, 400),
    ],
)
def test_a_bad_call_is_turned_away(server, body, headers, status):
    assert send(server, "POST", "/TOKEN/call/a", body, **headers)[0] == status


def test_it_touches_only_worlds_that_it_listed(server, home_world, demo_file, tmp_path):
    other = tmp_path / "Other.wld"
    for path in (other, tmp_path / "Other.wld.bak"):
        path.write_bytes(demo_file)
    assert "problem" in call(server, do="open_path", path=str(home_world))
    assert [each["file"] for each in call(server, do="list_worlds")["worlds"]] == [str(home_world)]
    assert call(server, do="open_path", path=str(home_world))["state"]["isOnDisk"]
    for request in (
        {"do": "open_path", "path": str(other)},
        {"do": "list_backups", "path": str(other)},
        {"do": "restore", "path": str(other), "backup": f"{other}.bak"},
        {"do": "restore", "path": str(home_world), "backup": str(other)},
    ):
        assert "problem" in call(server, **request)
    assert [path.name for path in home_world.parent.iterdir()] == ["Home.wld"]


def test_tabs_have_their_own_worlds_and_a_copy_is_the_command_lines(server, home_world):
    call(server, do="list_worlds")
    call(server, do="open_path", path=str(home_world))
    call(server, "b", do="open_seed", seed="1.1.1.5", options={})
    call(server, do="apply", task="freeze", options={})
    assert not call(server, do="save", in_place=False)["state"]["isUnsaved"]
    (copy,) = home_world.parent.glob("Home_*.wld")
    saved = copy.read_bytes()
    copy.unlink()
    cli("freeze", home_world)
    assert saved == copy.read_bytes()


def test_a_world_that_the_game_saved_meanwhile_is_left_alone(server, home_world):
    call(server, do="list_worlds")
    call(server, do="open_path", path=str(home_world))
    call(server, do="apply", task="freeze", options={})
    home_world.write_bytes(b"played on")
    assert "has changed since" in call(server, do="save", in_place=True)["problem"]["text"]
    assert home_world.read_bytes() == b"played on"


def test_a_backup_is_offered_for_taking_the_v_back_and_no_other_file(server, home_world, tmp_path):
    (other := tmp_path / "Other.wld").write_bytes(home_world.read_bytes())
    cli("hardmode", home_world, "--in-place")
    call(server, do="list_worlds")
    call(server, do="open_path", path=str(home_world))
    options = call(server, do="ask", task="hardmode", options={})["problem"]["remedies"][0][
        "options"
    ]
    assert call(server, do="ask", task="hardmode", options=options)["canApply"]
    assert "problem" in call(
        server, do="ask", task="hardmode", options=options | {"before": str(other)}
    )


def test_the_command_prints_its_address_first_and_opens_its_world(home_world):
    command = [*TERRAVANE, "app", home_world, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        try:
            address = urlsplit(running.stdout.readline().strip())
            assert address.hostname == "127.0.0.1"
            with closing(HTTPConnection(address.netloc)) as connection:
                connection.request("GET", address.path)
                assert json.dumps(str(home_world)) in connection.getresponse().read().decode()
        finally:
            running.terminate()


def test_a_port_that_is_taken_is_named(server):
    result = cli("app", "--no-open", "--port", server.server_port, status=1)
    assert f"Port {server.server_port} cannot be used" in result.output
