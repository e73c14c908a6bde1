"""The ways in: environment.yml, a wheel, a git URL and an editable checkout. And the order of imports."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from lecture_lib import course

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "lecture_lib"
DRAWING = {"matplotlib", "ipywidgets", "anywidget", "IPython", "PIL"}
UPPER = {"cli", "present", "course", "explore", "exercises", "flashcards", "plots", "spin_pictures", "style"}


def test_environment_yml_is_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    python, *packages, pip, from_pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    packages = {  # conda has other names for two
        re.sub("-base|python-", "", each) for each in packages
    }
    needed = set(project["project"]["dependencies"])
    assert needed <= packages <= needed | set(project["dependency-groups"]["test"])
    assert re.fullmatch(r"python=3\.1[1-4]", python)
    assert (pip, from_pip) == ("pip", {"pip": ["-e ."]})


def imported_by(path):
    """The first part of each name that a file imports, with our own modules named from the package's top."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level in (0, len(path.relative_to(PACKAGE).parts)):
            yield from [node.module.split(".")[0]] if node.module else (alias.name for alias in node.names)


def test_imports_run_one_way():
    for path in PACKAGE.rglob("*.py"):
        layer, imports = path.relative_to(PACKAGE).parts[0].removesuffix(".py"), set(imported_by(path))
        if layer not in UPPER:
            assert not imports & (UPPER | DRAWING), path
            assert not re.search(r"^\s*print\(", path.read_text(encoding="utf-8"), re.MULTILINE), path
        elif layer != "cli":
            assert not imports & {"cli", "present"}, path
        assert layer not in ("plots", "style") or not imports & {"explore", "exercises"}, path
        assert "import pyplot" not in (text := path.read_text(encoding="utf-8")) and ".pyplot" not in text, (
            path
        )


def test_sampling_loads_no_part_of_scipy_and_nothing_that_draws():
    script = """if True:
        import sys
        from lecture_lib import bayes, branching, conjugate, ising, markov, mcmc, perfect
        mcmc.metropolis_hastings(lambda x: -x * x, 0, 100)
        print(*sys.modules)
    """
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not set(loaded.split()) & {"scipy.stats", "scipy.special", "scipy.linalg", *DRAWING}


@pytest.mark.slow
@pytest.mark.parametrize("way", ["wheel", "git URL", "editable"])
def test_the_notebooks_come_with_every_kind_of_install(way, tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    uv = (
        os.environ.get("UV")
        or shutil.which("uv")
        or pytest.skip("This needs uv: run it with `uv run pytest`.")
    )
    source = {"git URL": [f"git+{ROOT.as_uri()}"], "editable": ["-e", ROOT]}.get(way)
    if way == "wheel":
        run(uv, "build", "--out-dir", "dist", ROOT)  # by way of the source archive, so that is tested too
        source = list(tmp_path.glob("dist/*.whl"))
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(uv, "venv", "--python", sys.executable, "env")
    run(uv, "pip", "install", "--python", "env", "--no-deps", *source)
    run(scripts / "mcmc-lecture", "copy", "copies")
    assert sorted(os.listdir(tmp_path / "copies")) == [path.name for path in course.notebooks()]
