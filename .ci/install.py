"""Make .venv and install histling into it. A recent enough torch that this interpreter already has is reused.

python3 .ci/install.py [EXTRA...]
"""

import re
import subprocess
import sys
import sysconfig
from configparser import ConfigParser
from importlib.metadata import distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def read_requirements(extras):
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini")
    lists = [settings["requirements"]["core"], *(settings["extras"][extra] for extra in extras)]
    return [*requirements.split() for requirements in lists]


def parse_release(version):
    """The major and minor number in a version or a requirement, such as 2.16.0+cpu or torch>=2.16."""
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def find_torch_directory(search_path, requirement):
    """The first directory in `search_path` whose torch meets the lower bound in `requirement`, or None."""
    for torch in distributions(name="torch", path=search_path):
        if parse_release(torch.version) >= parse_release(requirement):
            return Path(torch.locate_file(""))
    return None


def run_pip(*arguments):
    if status := subprocess.call([VENV / "bin/python", "-m", "pip", "install", *arguments]):
        sys.exit(status)


def main(extras):
    if not (VENV / "pyvenv.cfg").exists():
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    site_directory = Path(sysconfig.get_path("purelib", "venv", {"base": VENV}))
    if not site_directory.is_dir():
        sys.exit(
            f"{VENV} was not made by Python {sysconfig.get_python_version()}. Delete it and run make again."
        )

    requirements = read_requirements(extras)
    [torch_requirement] = [requirement for requirement in requirements if requirement.startswith("torch>=")]
    path_file = site_directory / "external_torch.pth"
    linked_directories = path_file.read_text().splitlines() if path_file.exists() else []
    torch_directory = find_torch_directory(
        [site_directory, *linked_directories, *sys.path], torch_requirement
    )
    path_file.unlink(missing_ok=True)
    if torch_directory is None:
        print(
            "Installing torch. On Linux this is the CUDA build, 5 GB: the README says how to get the CPU build."
        )
    elif torch_directory != site_directory:
        print(f"Using the torch in {torch_directory}.")
        # Installed before the link exists, so that .venv has its own copy of every other package and script.
        run_pip(*(requirement for requirement in requirements if requirement != torch_requirement))
        # ROOT comes first, so that a histling installed beside that torch cannot shadow the checkout.
        path_file.write_text(f"{ROOT}\n{torch_directory}\n")
    run_pip("--editable", f"{ROOT}[{','.join(extras)}]" if extras else ROOT)


if __name__ == "__main__":
    main(sys.argv[1:])
