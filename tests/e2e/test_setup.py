"""deploy/setup.sh on pretend systems, where apt and snap only say what they were asked."""
import shutil
import subprocess

import pytest

from harness import ROOT

PACKAGES = """# a comment
build  present   command:absent,env
build  libabsent library:absent

test   chromium  command:chromium
lint   linter    command:absent
"""
ECHO = 'echo "${0##*/} $*"'
SUDO = 'exec "$@"'


@pytest.fixture
def install(tmp_path):
    def run(*groups, **commands):
        for folder in "deploy", "bin":
            (tmp_path / folder).mkdir()
        (tmp_path / "deploy/packages").write_text(PACKAGES)
        script = shutil.copy(ROOT / "deploy/setup.sh", tmp_path / "deploy")
        for name in "dirname", "env":
            (tmp_path / "bin" / name).symlink_to(shutil.which(name))
        for name, body in commands.items():
            path = tmp_path / "bin" / name.replace("_", "-")
            path.write_text(f"#!/bin/sh\n{body}\n")
            path.chmod(0o755)
        result = subprocess.run(
            [shutil.which("bash"), "-euc", 'source "$0"; install_packages "$@"', script, *groups],
            env={"PATH": str(tmp_path / "bin")}, capture_output=True, text=True)
        assert result.stdout == ""
        return result.returncode, result.stderr
    return run


def test_debian_gets_what_is_missing_and_is_told(install):
    status, said = install("build", "test", apt_get=ECHO, sudo=SUDO,
                           apt_cache="echo '  Candidate: 1.0'")
    assert status == 0 and "Installing missing packages" in said
    assert said.endswith("install --no-install-recommends libabsent chromium\n")


@pytest.mark.parametrize("snap, outcome", [(ECHO, "snap install chromium"), ("exit 1", "skipped")])
def test_ubuntu_gets_chromium_as_a_snap_or_goes_without(install, snap, outcome):
    status, said = install("build", "test", apt_get=ECHO, sudo=SUDO, snap=snap,
                           apt_cache='[ "$2" = chromium ] || echo "  Candidate: 1.0"')
    assert status == 0 and outcome in said
    assert said.endswith("install --no-install-recommends libabsent\n")


def test_another_system_is_told_what_is_missing(install):
    status, said = install("build")
    assert status == 1 and "names: libabsent\n" in said
