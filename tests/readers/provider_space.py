"""A workspace whose mirror also has the provider that was built."""

import json

from programs import VERSION, provider_program
from support import TOOLS, missing
from terraform import Workspace

REQUIRED = 'terraform {\n required_providers {\n  udcompose = { source = "udcompose/udcompose" }\n }\n}\n'


def provider_space(engine, folder, files, **options):
    program = provider_program()
    platform = next(TOOLS.glob("*/plugins/*/hashicorp/*/*/*"), None)
    if not platform:
        missing("the provider mirror")
    for registry in "registry.terraform.io", "registry.opentofu.org":
        link = folder / "mirror" / registry / "udcompose" / "udcompose" / VERSION / platform.name / program.name
        if not link.exists():
            link.parent.mkdir(parents=True)
            link.symlink_to(program)
    return Workspace(engine, folder, {"versions.tf": REQUIRED, **files}, **options)


def states(space):
    """{type: {name: attributes}} of the root module's blocks."""
    found = {}
    for block in json.loads(space.must("show", "-json"))["values"]["root_module"]["resources"]:
        found.setdefault(block["type"], {})[block["name"]] = block["values"]
    return found
