"""A peer's virtual environment, made when a row first needs it."""

import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

BENCHMARKS = Path(__file__).parent


@dataclass(frozen=True)
class Environment:
    """Holds what `peers/NAME.txt` requires."""

    name: str
    shares_ours: bool = False  # falls back on seqcal's packages, which saves a second torch
    pip_options: tuple[str, ...] = ()

    def python(self) -> Path:
        folder = BENCHMARKS / ".environments" / self.name
        requirements = BENCHMARKS / "peers" / f"{self.name}.txt"
        python, record = folder / "bin/python", folder / "installed"
        wanted = f"{self}\n{requirements.read_text()}"
        if not record.exists() or record.read_text() != wanted:
            print(f"installing {requirements}", file=sys.stderr)
            venv.create(folder, clear=True, symlinks=True, with_pip=True)
            if self.shares_ours:
                packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
                (packages / "ours.pth").write_text(sysconfig.get_path("purelib"))
            install = ["-m", "pip", "install", "--quiet", *self.pip_options, "-r", requirements]
            subprocess.run([python, *map(str, install)], check=True, stdout=sys.stderr)
            record.write_text(wanted)
        return python
