"""Scaffold, install and use a plugin of each role. It changes the environment that it runs in.

`.ci/run` runs it in a clean one that has the wheel and pytest.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROLES = ["classifier", "meta_classifier", "filter", "resampler", "evaluator"]
STACK = "stacking(bases=[my_filter | my_resampler | my_classifier, my_meta_classifier], folds=2)"
FLOW = f"""
requires = ["pukeko-my-classifier"]
steps.loans = {{do = "read", file = "sample:credit"}}
steps.test = {{do = "evaluate", data = "loans", models = "{STACK}", by = "my_evaluator(repeats=1)"}}
steps.gate = {{do = "check", of = "test", metric = "auc", at_least = 0.7}}
"""
REPOSITORY = Path(__file__).resolve().parents[1]


def run(program, *arguments):
    subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True)


def find_them_in_the_explorer():
    from tests.explorer.driving import exploring

    @exploring()
    async def _(user):
        await user.press("2", "a", *"my_f", "enter", "a", *"my_r", "enter")
        await user.press("f4", *"my_m", "enter", "e")
        assert "my_evaluator" in user.screen
        await user.press(*"my_evaluator", "enter")
        assert "share" in user.screen
        await user.press("f4", *"my_c", "enter", "enter")
        assert "sharpness" in user.screen
        task = user.app.workspace.trials[0].task
        assert (task.specs, task.by) == (
            ("my_filter | my_resampler | my_classifier",),
            "my_evaluator",
        )


def main():
    sys.path.append(str(REPOSITORY))
    for role in ROLES:
        run("pukeko", "plugin", "new", f"my_{role}", "--role", role)
    folders = [*(f"./my_{role}" for role in ROLES), REPOSITORY / "examples" / "lle_smote"]
    run("pip", "install", "--quiet", *folders)
    for role in ROLES:
        run("pukeko", "plugin", "check", f"my_{role}")
    run(
        "pytest",
        "--quiet",
        "-p",
        "no:cacheprovider",
        "--rootdir",
        ".",
        "-c",
        os.devnull,
        folders[0],
        folders[-1],
    )
    run(
        "pukeko",
        "evaluate",
        "sample:credit",
        "-m",
        "my_classifier",
        "-m",
        STACK,
        "--by",
        "my_evaluator",
    )
    Path("flow.toml").write_text(FLOW)
    run("pukeko", "run", "flow.toml")
    find_them_in_the_explorer()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
