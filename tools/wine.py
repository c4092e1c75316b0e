"""The tests and the commands on Windows Python, from Linux: `python -m tools.wine [PYTEST OPTIONS]`.

It needs `micromamba`, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
Python and the pinned packages go in .wine/.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .lessons import ROOT

HOME = ROOT / ".wine"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
LINKER = "x86_64-w64-mingw32-ld"
VERSION = "3.12"
# The library, the exercises and the commands. The lessons, their panels and the website are tested on Linux only.
LEFT_OUT = ["tests/browser", "tests/site", "tests/course/test_lesson*"]
TESTS = ["fuzrulekit", "tests", *(f"--ignore-glob={pattern}" for pattern in LEFT_OUT)]
# The first asks the package index, for all systems alike. Dask waits for a coarse clock's ticks, which Wine's lacks.
CHOSEN = "not pins_resolve and not dask_cluster"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "FUZRULEKIT"))},
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    # With Wine's own C runtime NumPy aborts, and with its WMI so does `platform`.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;wbemprox=;mscoree=;mshtml=",
    "WINEPATH": ";".join(map(windows_path, [PYTHON, PYTHON / "Library" / "bin"])),
    "PYTHONPATH": windows_path(ROOT),
}


def install() -> None:
    if not (PYTHON / "python.exe").exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, "--platform", "win-64"]
        subprocess.run([*create, "--channel", "conda-forge", f"python={VERSION}"], check=True)
    if not (HOME / "prefix").exists():
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=ENVIRONMENT, check=True)
    # Packages that are written in Rust take random bytes from a library that Wine 8 lacks. This one passes the call on.
    (exports := HOME / "random.def").write_text(
        "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", "utf-8"
    )
    subprocess.run(
        [LINKER, "--shared", "--entry=0", exports, "-o", PYTHON / "bcryptprimitives.dll"], check=True
    )
    # uv, unlike pip, reads a requirement's markers as those of the system that it installs for.
    uv = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--target", PACKAGES]
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", VERSION]
    subprocess.run([*uv, *system, "--constraint", "constraints.txt", ".[dev]"], cwd=ROOT, check=True)
    # With --target, what belongs beside python.exe, such as Jupyter's pages, lands among the packages.
    for folder in ("share", "etc"):
        shutil.copytree(PACKAGES / folder, PYTHON / folder, dirs_exist_ok=True)


def python(*arguments: str) -> int:
    """Run Windows Python, which under Wine starts only if its three streams are pipes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        ["wine", PYTHON / "python.exe", *arguments], cwd=ROOT, env=ENVIRONMENT, **pipes
    ) as run:
        while chunk := run.stdout.read1():
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return run.returncode


if __name__ == "__main__":
    if missing := [name for name in ("wine", "micromamba", LINKER) if not shutil.which(name)]:
        sys.exit(f"This needs {' and '.join(missing)} on PATH. docs/installing.md says where to get them.")
    install()
    sys.exit(
        python("-m", "pytest", "-q", "-n", "2", "--dist", "worksteal", "-k", CHOSEN, *(sys.argv[1:] or TESTS))
    )
