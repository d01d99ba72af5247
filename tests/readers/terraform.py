"""Runs real Terraform and OpenTofu in a temporary folder, with providers from a local mirror."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM, ROOT, TOOLS, missing, tool, write

MODULE = ROOT / "terraform"
ENGINES = {"terraform-1.5": ("terraform", "terraform-1.5"), "terraform": ("terraform", "current"),
           "opentofu": ("tofu", "current")}
every_engine = pytest.mark.parametrize("engine", [
    pytest.param(name, marks=() if name == "terraform" else pytest.mark.slow) for name in ENGINES])


def registries(name):
    """OpenTofu looks for the same providers under a registry of its own."""
    return name, name.replace("terraform.io", "opentofu.org")


def link_providers(mirror):
    providers = sorted(TOOLS.glob("*/plugins/*/hashicorp/*/*/*"))
    if not providers:
        missing("the provider mirror")
    for platform in providers:
        *_, registry, owner, name, version, system = platform.parts
        for host in registries(registry):
            link = mirror / host / owner / name / version / system
            if not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(platform)


def flat(text):
    """The text without Terraform's boxes and rewrapped lines."""
    return re.sub(r"\s+", " ", text.replace("│", " "))


class Workspace:
    def __init__(self, engine, folder, files=None, at=".", env=os.environ):
        self.program = tool(*ENGINES[engine])
        self.folder = Path(folder, at)
        link_providers(folder / "mirror")
        write(folder, {"cli.tfrc": 'provider_installation {\n  filesystem_mirror {\n'
                                   f'    path = "{folder}/mirror"\n  }}\n}}\n'})
        write(self.folder, {name: text.replace("MODULE", str(MODULE))
                            for name, text in (files or {}).items()})
        # GOGC: a large provider spends a fifth of its time collecting garbage.
        self.env = {**env, "CHECKPOINT_DISABLE": "1", "TF_IN_AUTOMATION": "1", "GOGC": "400",
                    "TF_CLI_CONFIG_FILE": str(folder / "cli.tfrc"),
                    "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
        self.must("init", "-input=false")

    def run(self, command, *args):
        """(exit status, all that it printed)."""
        done = subprocess.run([self.program, command, "-no-color", *args], cwd=self.folder,
                              env=self.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=600)
        return done.returncode, done.stdout

    def must(self, *args):
        status, text = self.run(*args)
        assert status == 0, text
        return text

    def refuses(self, *args):
        status, text = self.run(*args)
        assert status == 1, text
        return text

    def plan(self, *args):
        """(what it printed, the outputs that are known already)."""
        text = self.must("plan", "-out=plan", *args)
        outputs = json.loads(self.must("show", "-json", "plan"))["planned_values"]["outputs"]
        return text, {name: output["value"] for name, output in outputs.items() if "value" in output}

    def outputs(self):
        return {name: output["value"]
                for name, output in json.loads(self.must("output", "-json")).items()}

    def apply(self, *args):
        self.must("apply", "-auto-approve", *args)
        return self.outputs()
