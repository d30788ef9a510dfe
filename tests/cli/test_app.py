import os
import subprocess
import sys

import pytest

from hea_design.cli.compile_cache import use_private_cache


def test_help_and_bad_input_never_load_jax(tmp_path):
    script = """if True:
        import sys
        from hea_design.cli.app import COMMANDS, run
        bad = [
            "predict COCrNi", "predict CoCrNi --model nowhere", "tune CoCrNi --route melt",
            "explain Xx", "train --data none.csv -o mine", "evaluate --data none.csv",
            "search --model nowhere", "search --min-yield nan", "weigh CoCrNi --mass -1",
        ]
        for line in ["--help", "--version", *(name + " --help" for name in COMMANDS), *bad]:
            try:
                run(line.split())
            except SystemExit as stop:
                assert stop.code == (2 if line in bad else 0), line
            assert "jax" not in sys.modules, line
    """
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it sets the cache's place the Linux way")
@pytest.mark.parametrize(("state", "used"), [("new", True), ("shared", False), ("blocked", False)])
def test_only_a_private_folder_is_used_as_compile_cache(tmp_path, monkeypatch, state, used):
    monkeypatch.setattr(os, "environ", {"XDG_CACHE_HOME": str(tmp_path)})
    folder = tmp_path / "hea-design"
    if state == "shared":
        folder.mkdir()
        folder.chmod(0o777)
    elif state == "blocked":
        folder.touch()
    use_private_cache()
    assert ("JAX_COMPILATION_CACHE_DIR" in os.environ) == used


@pytest.mark.parametrize(
    "moment", ["interrupt()", "gc.callbacks.append(interrupt) or gc.collect()"]
)
def test_ctrl_c_stops_quietly_whenever_it_comes(moment):
    script = f"""if True:
        import gc
        from hea_design.cli import app
        def interrupt(*_):
            raise KeyboardInterrupt
        app.run = lambda arguments: {moment}
        app.main()
    """
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (130, "")
