"""moto, a stand-in for AWS on the loopback address, and the AWS provider that talks to it."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.request

import pytest
from aws_space import confined_to
from support import TOOLS, missing, tool
from terraform import registries


@pytest.fixture(scope="session")
def moto_server():
    """One for each worker, since it takes seconds to load."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = subprocess.Popen([tool("moto_server", "aws"), "-H", "127.0.0.1", "-p", str(port)],
                              env={**os.environ, "MOTO_IAM_LOAD_MANAGED_POLICIES": "true"},
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def moto(moto_server):
    """The endpoint of an account that holds nothing."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(f"{moto_server}/moto-api/reset", b"").close()
    return moto_server


@pytest.fixture(scope="session")
def running_aws_provider(moto_server):
    """Terraform would hash the provider's 1.3 GB for each command, and start it several times."""
    program = next(TOOLS.glob("aws/plugins/*/hashicorp/aws/*/*/terraform-provider-aws*"), None)
    provider = subprocess.Popen([program or missing("the AWS provider"), "-debug"], text=True,
                                env={**confined_to(moto_server), "GOGC": "400"},
                                stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        line = next(line for line in provider.stdout if "TF_REATTACH_PROVIDERS='" in line)
        [(name, address)] = json.loads(re.search("'(.*)'", line)[1]).items()
        yield json.dumps(dict.fromkeys(registries(name), address))
    finally:
        provider.terminate()
        provider.wait()


@pytest.fixture
def aws(moto, running_aws_provider):
    """The environment for a workspace that has the AWS provider."""
    return {**confined_to(moto), "TF_REATTACH_PROVIDERS": running_aws_provider}
