"""A server's own key, and the secrets that go to that server alone."""
import contextlib
import gzip
import hmac
import json
import os
import re
import shlex
import shutil
import signal
import socket
import ssl
import stat
import subprocess
import threading
from pathlib import Path

import pytest

from bot_scripts import play_out, start_bot
from harness import CLIENT, ROOT, SERVER, wait_until
from hosting import Certificate, Socket, get, tool

RELEASED = ROOT / "tests/data/released/1.0.0"


def printed(server):
    """The SERVER argument in the command that the latest run printed."""
    return wait_until(lambda: re.search(r"tictactwo play (\S+)\n", server.log.text))[1]


def key_of(server):
    return printed(server).partition("/key=")[2]


def register(user, address, *flags, name="ann"):
    return re.search(r"token is (\w+)", user.run("register", address, "--name", name,
                                                 *flags).stdout)[1]


def saved_names(user):
    return json.loads(user.run("names", "--tokens", "--json").stdout)["names"]


def move_to(server, data):
    """Starts the server again at its address, on another data folder."""
    server.stop()
    server.data = data
    server.start()


def copy_without_database(server):
    folder = server.data.with_name("emptied")
    folder.mkdir(mode=0o700)
    shutil.copy(server.data / "server-key", folder)
    return folder


def overhear(proxy):
    heard = bytearray()
    proxy.cut_when = lambda chunk, to_server: heard.extend(chunk)
    return heard


def test_the_key_is_private_and_lasts_and_a_damaged_one_is_not_replaced(server, user):
    first, file = key_of(server), server.data / "server-key"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    server.restart()
    assert key_of(server) == first
    server.stop()
    file.write_text("oops")
    result = user.run("--listen", "127.0.0.1:0", "--data", server.data, program=SERVER, status=1)
    assert "server-key is not an Ed25519 key" in result.stderr and file.read_text() == "oops"


@pytest.mark.parametrize("form", ["{}", "tls://{}", "http://{}/?room=A"])
def test_no_token_crosses_in_the_clear_with_nothing_set_up(server, proxy, user, form):
    heard, address = overhear(proxy), form.format(proxy.address)
    token = register(user, address)
    user.run("history", address)
    user.run("admin", address, "--data", server.data, "who")
    assert heard
    assert not any(text.encode() in heard for text in (token, server.admin_token, "hello"))


def test_tcp_asks_for_plain_lines_and_gets_no_token_that_was_saved_over_tls(proxy, user):
    token, heard = register(user, proxy.address), overhear(proxy)
    refused = user.run("register", proxy.plain, "--name", "ann", status=1)
    assert "not sent over tcp://" in refused.stderr
    user.run("rooms", proxy.plain)
    assert b'"hello"' in heard and token.encode() not in heard
    assert register(user, proxy.plain, name="bob") == register(user, proxy.plain, name="bob")


def test_the_printed_command_pastes_into_a_shell_and_admits_no_other_server(new_server, user):
    server, other = new_server(), new_server()
    assert shlex.quote(printed(server)) == printed(server)
    user.run("-c", f"{CLIENT} register {printed(server)} --name ann", program="bash")
    for command in "rooms", "load":
        refused = user.run(command, f"{other.address}/key={key_of(server)}", status=1).stderr
        assert f"has the key {key_of(other)}, not {key_of(server)}" in refused
    assert "copy all of it" in user.run("rooms", printed(server)[:-1], status=2).stderr


def test_a_name_follows_its_server_to_a_new_address_and_is_listed(server, proxy, new_server, user):
    assert "No names are saved" in user.run("names").stdout
    token = register(user, server.address)
    user.start("play", proxy.address, "--plain", "--room", "A")
    bob = server.hello("bob")
    assert wait_until(lambda: bob.call("list")["rooms"])[0]["players"][0] == "ann"
    other = register(user, new_server().address)
    assert sorted(name["tokens"] for name in saved_names(user)) == sorted([[token], [other]])
    listed = user.run("names").stdout
    assert re.search(rf"ann +person +localhost:{proxy.port}/key={key_of(server)}\n", listed)
    assert token not in listed


def test_a_changed_key_is_explained_and_destroys_nothing(server, user):
    token, first, old_key = register(user, server.address), server.data, key_of(server)
    move_to(server, first.with_name("empty"))
    for command in "play", "register", "bot --level easy", "history", "standings":
        said = user.run(*command.split(), server.address, "--name", "ann", status=1).stderr
        assert "key has changed" in said and old_key in said
    assert server.hello().refused("history", name="ann") == "no_such_player"
    assert register(user, said.split()[-1]) != token
    user.run("rooms", server.address)
    move_to(server, first)
    assert register(user, server.address) == token


def test_a_restored_backup_is_the_same_server(server, user):
    token, restored = register(user, server.address), server.data.with_name("restored")
    user.run("admin", server.address, "--data", server.data, "backup", "week5.db")
    user.run("--data", restored, "--restore", "week5.db", program=SERVER)
    move_to(server, restored)
    assert register(user, server.address) == token


def test_the_host_reaches_their_own_server_after_its_key_has_changed(server, user):
    user.run("admin", server.address, "--data", server.data, "who")
    move_to(server, server.data.with_name("empty"))
    user.run("admin", server.address, "--data", server.data, "who")


def test_a_token_outlasts_a_server_that_has_its_key_but_not_its_database(server, user):
    token, first = register(user, server.address), server.data
    move_to(server, copy_without_database(server))
    for run in range(20):  # each makes a guest, whom the server forgets, and so a new token
        player = user.start("play", server.address, "--plain", "--lobby")
        player.out.wait_for("does not know the token of ann" if run == 0 else "Waiting to be")
        player.kill()
        wait_until(lambda: "tictactwo_players 0" in get(server, "/metrics").body.decode())
    move_to(server, first)
    assert register(user, server.address) == token


@pytest.mark.parametrize("keeps_key", [False, True])
def test_a_running_bot_keeps_its_token_through_an_empty_data_folder(server, user, keeps_key):
    ann = server.hello("ann")
    ann.call("register")
    ann.close()
    bot = start_bot(user, server.address, "--token", ann.token, name="ann")
    first = server.data
    move_to(server, copy_without_database(server) if keeps_key else first.with_name("empty"))
    bot.err.wait_for("does not know the token.*\n.*reconnected" if keeps_key else "key has changed")
    move_to(server, first)
    bot.err.wait_for("reconnected")
    who = server.hello(admin=server.admin_token).call("admin_who")["connections"]
    assert "ann" in [each["name"] for each in who]  # which only her token can be


def test_the_released_tokens_wait_for_the_server_that_knows_them(server, user):
    folder = user.state / f"tictactwo/identities/localhost_{server.port}"
    shutil.copytree(RELEASED / "identities", folder)
    token = json.loads((RELEASED / "facts.json").read_text())["tokens"]["ann"]
    assert register(user, server.address) != token
    data = server.data.with_name("released")
    data.mkdir(mode=0o700)
    (data / "tictactwo.db").write_bytes(
        gzip.decompress((RELEASED / "tictactwo.db.gz").read_bytes()))
    move_to(server, data)
    assert register(user, printed(server)) == token
    assert not any(token in file.read_text() for file in folder.iterdir())


def test_an_exported_token_goes_to_no_other_server(new_server, user):
    own, other = new_server(), new_server()
    exported = {"TICTACTWO_TOKEN": register(user, own.address)}
    for address in other.address, f"tcp://{own.address}":
        refused = user.run("register", address, "--name", "ann", env=exported, status=1)
        assert "TICTACTWO_TOKEN is saved here for" in refused.stderr
    user.run("register", own.address, "--name", "ann", env=exported)


class Pretender:
    """Answers every line with members_only, and keeps what it hears."""

    def __init__(self, certificate=None):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address, self.heard = f"localhost:{self._listener.getsockname()[1]}", b""
        self._context = certificate and ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        if certificate:
            self._context.load_cert_chain(certificate.cert, certificate.key)
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        while self._listener.fileno() >= 0:
            with contextlib.suppress(OSError), self._listener.accept()[0] as plain:
                with self._context.wrap_socket(plain, True) if self._context else plain as link:
                    self.heard += link.recv(1 << 16)
                    link.sendall(b'{"type":"error","code":"members_only","message":"No."}\n')

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


@pytest.mark.parametrize("command", ["standings", "leaderboard"])
def test_answering_members_only_earns_no_admin_token(command, new_server, user, tmp_path, cleanup):
    server, certificate = new_server("--members-only"), Certificate(tmp_path / "tls")
    host = {"TICTACTWO_DATA": str(server.data)}
    plain, secure = cleanup(Pretender()), cleanup(Pretender(certificate))
    for words in ([plain.address], [f"tcp://{plain.address}"], [secure.address],
                  [secure.address, "--ca", certificate.cert]):
        user.run(command, *words, env=host, status=1)
    for pretender in plain, secure:
        assert b"hello" in pretender.heard and b"admin" not in pretender.heard
    own = user.run(command, server.address, env=host, status=int(command == "standings"))
    assert re.search("(?i)no tournament|no two registered", own.stderr + own.stdout)


def test_what_admin_sends_opens_only_the_server_with_that_key(server, new_server, user):
    """Another server is given nothing that it could pass on, even by one who names it."""
    def proof(key):
        message = f"tictactwo server {key}".encode()
        digest = hmac.digest(server.admin_token.encode(), message, "sha256")
        return "".join("abcdefghijklmnopqrstuvwxyz234567"[byte % 32] for byte in digest[:26])

    other = new_server()
    (other.data / "admin-token").write_text(proof(key_of(other)))  # so it takes exactly that
    other.restart()
    user.run("admin", other.address, "--token-file", server.data / "admin-token", "who")
    assert server.connect().refused("hello", admin=proof(key_of(other))) == "not_admin"
    server.hello(admin=proof(key_of(server))).call("admin_who")


@pytest.mark.parametrize("headers, taken", [
    ({}, True),
    ({"header": ["X-Forwarded-For: 192.0.2.7"]}, False),
    ({"header": ["X-Forwarded-For: 192.0.2.7", "X-Forwarded-Proto: http"]}, False),
    ({"header": ["X-Forwarded-For: 192.0.2.7", "X-Forwarded-Proto: https"]}, True),
    ({"host": "games.example.org", "origin": "http://games.example.org"}, False),
    ({"origin": "http://games.example.org"}, False),
])
def test_a_proxy_on_loopback_brings_the_admin_token_only_from_https(new_server, cleanup, headers,
                                                                    taken):
    server = new_server("--public-url", "http://games.example.org")
    page = cleanup(Socket(server, **headers))
    page.send("hello", admin=server.admin_token)
    assert json.loads(page.ws.recv()).get("code") == (None if taken else "tls_required")


def test_off_this_machine_the_admin_token_goes_only_over_tls(user):
    """In a network of its own, whose one interface also has an address that is not loopback."""
    unshare, ip = tool("unshare"), tool("ip")
    if subprocess.run([unshare, "-rn", "true"], capture_output=True).returncode:
        pytest.skip("network namespaces are not allowed here")
    server = user.start("-rn", "sh", "-c", f"{ip} link set lo up && {ip} addr add 192.0.2.1 dev lo "
                        f"&& exec {SERVER} --listen 192.0.2.1 --data data", program=unshare)
    server.out.wait_for("listening on")

    def inside(*words, status=0):
        return user.run("-U", "-n", "--preserve-credentials", "-t", server.pid, *words,
                        program=tool("nsenter"), status=status)

    def say_hello(**fields):
        return json.loads(inside("bash", "-c", 'exec 3<>/dev/tcp/192.0.2.1/7332; echo "$0" >&3; '
                                 "head -1 <&3", json.dumps({"type": "hello", **fields})).stdout)

    inside(CLIENT, "admin", "192.0.2.1", "--token-file", "data/admin-token", "who")
    refused = inside(CLIENT, "admin", "tcp://192.0.2.1", "--data", "data", "who", status=1)
    assert "not sent in the clear" in refused.stderr
    for token in (user.home / "data/admin-token").read_text().strip(), "wrong":
        assert say_hello(admin=token)["code"] == "tls_required"
    assert say_hello()["type"] == "welcome"


def test_a_real_certificate_and_its_renewal_leave_it_the_same_server(server, proxy, user, tmp_path):
    token, certificate = register(user, server.address), Certificate(tmp_path / "tls")
    server.flags = (*certificate.flags, "--require-tls")
    server.restart()
    assert register(user, f"tls://{proxy.address}", "--ca", certificate.cert) == token
    Certificate(tmp_path / "tls")
    server.process.signal(signal.SIGHUP)
    server.log.wait_for("reloaded the certificate")
    heard = overhear(proxy)
    assert register(user, proxy.address) == register(user, printed(server)) == token
    assert heard and token.encode() not in heard


# Secrets on a shared machine


@pytest.mark.parametrize("joined", [False, True])
def test_the_token_leaves_the_command_line(server, user, new_user, joined):
    token = register(new_user(), server.address)
    words = [f"--token={token}"] if joined else ["--token", token]
    bot = start_bot(user, server.address, *words, "--room", "r", "--games", 1, name="ann")
    assert token not in Path(f"/proc/{bot.pid}/cmdline").read_text()
    bob = server.hello("bob")
    wait_until(lambda: bob.call("list")["rooms"])
    bob.call("join", room="r")
    assert play_out(bob)["players"][0] == "ann"


@pytest.mark.parametrize("words", ["--token s3cret", "--token=s3cret"])
def test_deploy_run_hides_the_token_while_it_builds(user, words):
    for folder in "deploy", "build/bin":
        (user.home / folder).mkdir(parents=True)
    script = shutil.copy(ROOT / "deploy/run", user.home / "deploy")
    (user.home / "deploy/setup.sh").write_text(
        "root=.; install_packages() { :; }\n"
        "build() { cat /proc/$$/cmdline; printenv TICTACTWO_RUN_TOKEN || :; } >&2")
    (user.home / "build/bin/tictactwo").symlink_to(shutil.which("echo"))
    result = user.run("bot", *words.split(), "--", "--token", "its", program=script)
    assert result.stdout == "bot --token=s3cret -- --token its\n"
    assert "--token" in result.stderr and "s3cret" not in result.stderr


@pytest.mark.parametrize("command", [
    "admin {} --data {} roster import -", "admin {} --data {} roster list --json",
    "admin {} --data {} roster reset ann", "admin {} --data {} projector",
    "register {} --name bob", "names --tokens"])
def test_a_file_that_receives_tokens_is_its_owners_alone(server, user, command):
    server.hello(admin=server.admin_token).call("admin_import", names=["ann"])
    register(user, server.address, name="cat")
    user.run("-c", f"umask 022; {CLIENT} {command.format(server.address, server.data)} > out",
             program="sh", input="ann\n")
    assert re.search("[0-9a-f]{16}", (user.home / "out").read_text())
    assert stat.S_IMODE((user.home / "out").stat().st_mode) == 0o600


def test_register_fails_aloud_if_it_cannot_save_the_token(server, user):
    result = user.run("register", server.address, "--name", "ann", status=1,
                      env={"XDG_STATE_HOME": os.devnull})
    assert "token was not saved" in result.stderr and "/dev/null/tictactwo" in result.stderr
    token = re.search(r"token is (\w+)", result.stdout)[1]
    assert server.connect().hello("ann", token=token)["registered"]


def test_a_relative_state_folder_is_ignored(server, user):
    user.run("register", server.address, "--name", "ann", env={"XDG_STATE_HOME": "~/.state"})
    assert not (user.home / "~").exists() and (user.home / ".local/state/tictactwo").is_dir()
