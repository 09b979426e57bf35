"""Which names are one, which are refused, and what becomes of those that version 1.0.0 stored."""
import gzip
import json
import re

import pytest

from harness import ROOT

ALIKE = ROOT / "tests/data/alike_names"
TOKENS = json.loads((ALIKE / "tokens.json").read_text())
RENAMED = {"Émile": "Émile~2", "Zo\u00eb": "Zo\u00eb~2", "иван": "иван~3", "ann  lee": "ann  lee~2",
           "\u3164": "\u3164~2", "я" * 32: "я" * 30 + "~2"}
SAME = [("Zo\u00eb", "Zoe\u0308"), ("Émile", "émile"), ("Иван", "иван"), ("ann lee", "ann  lee"),
        ("bo li", "\u00a0bo\u3000\u2800li\u2003"), ("Strauß", "STRAUSS"), ("bob", "ｂｏｂ"),
        ("cy", "c\u200dy\u00ad"), ("ΟΔΟΣ", "οδος"), ("ﾀﾛｳ", "タロウ"),
        ("\ufdfa" * 32, "\ufdfa" * 32)]


def test_what_reads_the_same_is_one_name(new_server):
    server = new_server("--members-only")
    host = server.hello(admin=server.admin_token)
    for name, spelling in SAME:
        assert host.refused("admin_import", names=[name, spelling]) == "bad_request"
        token = host.call("admin_import", names=[name])["players"][0]["token"]
        again = host.call("admin_import", names=[spelling])["players"]
        assert again == [{"name": name, "token": token, "status": "member"}]
        assert server.connect().refused("hello", name=spelling) == "name_taken"
        player = server.hello(spelling, token=token)
        assert player.call("register", name=spelling)["name"] == player.name == name
        host.call("admin_kick", name=spelling)


def test_a_misleading_name_is_refused_with_the_cause(server):
    host = server.hello(admin=server.admin_token)
    causes = {"blank": ["\u200b", "\u3164", "\u00a0", "\u2800\u2800", "\u0301", "\ufe0f"],
              "computer": ["computer\u00a0(perfect)", "ｃomputer  (easy)", "\u200bComputer (x)"],
              "mixes scripts": ["vi\u0441", "b\u03bfb", "Ив\u0061н", "vi\u200b\u0441", "v1\u0441",
                                "v\u05d5c", "\u0455am", "j\u0585e", "\u13aann"]}
    for cause, names in causes.items():
        for name in names:
            for reply in (server.connect().request("hello", name=name),
                          host.request("admin_import", names=[name]),
                          host.request("create", partner=name)):
                assert reply["code"] == "bad_name" and cause in reply["message"], name
            host.call("ping")


def test_real_names_in_any_script_are_all_different(server):
    for name in ["Zoe", "Zoë", "Łukasz", "Nguyễn Văn An", "O’Brien", "Kaʻiulani", "İpek", "Иван2",
                 "Иван Smith", "Иван_bot", "Οδυσσέας", "Արամ", "ნინო", "محمد", "علی\u200cرضا",
                 "דָּוִד", "प्रिया", "สมชาย", "山田たろうー", "佐々木タロウbot", "김민수", "金민수AI",
                 "李明", "42", "🐙", "👩\u200d💻", "❤\ufe0fann", "🇺🇦", "computer", "ᏣᎳᎩ"]:
        assert server.hello(name).name == name


@pytest.fixture
def upgraded(new_server, tmp_path):
    data = tmp_path / "upgraded"
    data.mkdir()
    (data / "tictactwo.db").write_bytes(gzip.decompress((ALIKE / "tictactwo.db.gz").read_bytes()))
    return new_server(data=data)


def test_the_upgrade_renames_the_later_of_two_and_every_token_signs_in(upgraded):
    upgraded.log.wait_for("started")
    reported = re.findall('renamed name="?(.+?)"? to="?(.+?)"? cause', upgraded.log.text)
    assert dict(reported) == RENAMED
    upgraded.restart()
    upgraded.log.wait_for("started")
    assert "renamed" not in upgraded.log.text
    for old, token in TOKENS.items():
        new = RENAMED.get(old, old)
        for spelling in old, new:
            player = upgraded.hello(spelling, token=token)
            assert (player.name, player.token) == (new, token)
            assert [game["players"][0] for game in player.call("history")["games"]] == [new]
    assert upgraded.hello("Émile", token="0" * 32, other_tokens=[TOKENS["Émile"]]).name == "Émile~2"
    assert upgraded.connect().refused("hello", name="vi\u0441") == "bad_name"
    assert upgraded.connect().refused("hello", name="vi\u0441", token=TOKENS["иван"]) == "bad_name"


def test_the_client_finds_a_saved_name_under_any_spelling(upgraded, user):
    def register(name, *flags):
        return user.run("register", upgraded.address, "--name", name, *flags).stdout

    for name in "émile", "Émile", "vi\u0441":
        register(name, "--token", TOKENS[name])
    for name in "Émile", "émile", "vi\u0441":
        assert TOKENS[name] in register(name)
    assert TOKENS["vi\u0441"] in register("VI\u0421")
