"""Every paper's figures beside ours: runs each `*_paper.py` benchmark in turn."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    for script in sorted(Path(__file__).parent.glob("*_paper.py")):
        subprocess.run([sys.executable, "-m", f"benchmarks.{script.stem}"], check=True)
