"""Builds the module for pip, from the checkout's own engine. It needs only a C compiler."""
import re
from pathlib import Path

from setuptools import Extension, setup  # type: ignore

ROOT = Path(__file__).resolve().parents[2]
# common/library/CMakeLists.txt names the same sources.
SOURCES = ["client/python/module.c", "common/library/*.c", "common/rules/*.c", "common/games/*.c",
           *(f"common/base/{name}.c" for name in ("buf", "check", "fault", "text"))]

setup(
    name="tictactwo",
    version=re.findall(r"project\(tictactwo VERSION (\S+)",
                       (ROOT / "CMakeLists.txt").read_text())[0],
    description="The rules of every game that Tic-Tac-Two plays",
    license="MIT",
    python_requires=">=3.8",
    packages=["tictactwo"],
    package_data={"tictactwo": ["__init__.pyi", "py.typed"]},
    ext_modules=[Extension(
        "tictactwo.__init__",
        sorted(str(path) for pattern in SOURCES for path in ROOT.glob(pattern)),
        include_dirs=[str(ROOT)],
        define_macros=[("_GNU_SOURCE", None)],
        extra_compile_args=["-fvisibility=hidden"],
        py_limited_api=True)],
    options={"build_ext": {"force": True}, "bdist_wheel": {"py_limited_api": "cp38"}},
)
