"""The `mcmc-lecture` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import course


def main(arguments: Sequence[str] | None = None) -> None:
    """Open the course in JupyterLab, copy it, or present a notebook."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "lab")
    parser = _parser()
    chosen, options = parser.parse_known_args(words)
    try:
        if chosen.command == "present":
            notebook = course.find(chosen.notebook)
            from . import present  # Voilà and JupyterLab are slow to import, so each waits until it is needed

            present.serve(notebook, options)
        elif chosen.command == "copy":
            _copy(parser.parse_args(words).folder)
        else:
            _copy(chosen.dir)
            _open_lab(chosen.dir, options)
    except (OSError, ValueError) as error:
        parser.exit(1, f"mcmc-lecture: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mcmc-lecture",
        description="An interactive course on Markov chain Monte Carlo. With no command it runs `lab`.",
        epilog="Further options, such as --port 8900 or --no-browser, go on to JupyterLab or Voilà.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab", help="copy the notebooks to --dir, and open JupyterLab", allow_abbrev=False
    )
    lab.add_argument("--dir", type=_path, default="my-notebooks", help="your copies (default: my-notebooks)")
    copy = commands.add_parser("copy", help="only copy the notebooks that a folder lacks")
    copy.add_argument("folder", type=_path)
    present = commands.add_parser("present", help="show a notebook as live slides", allow_abbrev=False)
    present.add_argument("notebook", help="a number, such as 4, or the path of your own copy")
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()  # PowerShell leaves ~ to the program


def _copy(folder: Path) -> None:
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for the notebooks.")
    copied, differing = course.copy_missing(folder)
    print(f"Your notebooks are in {folder} ({len(copied)} newly copied).", flush=True)
    if differing:
        print("These differ from the shipped ones, and were left as they are:")
        print(*(f"  {path.name}" for path in differing), sep="\n")
        print("For a fresh copy of one, rename yours and run this command again.", flush=True)


def _open_lab(folder: Path, options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    first = course.notebooks()[0].name
    defaults = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{first}",
        "--ServerApp.tornado_settings": course.SERVER_SETTINGS,
    }
    given = {option.partition("=")[0] for option in options}
    LabApp.launch_instance([*(f"{k}={v}" for k, v in defaults.items() if k not in given), *options])
