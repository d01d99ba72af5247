"""The launch template example and the manual's aws_s3_object, applied against moto on this machine."""

import base64
import hashlib
import json
import re
import shutil

import pytest
from aws_space import PROVIDER, ec2, request, stored_user_data, texts
from provider_space import provider_space
from support import ROOT, write
from terraform import MODULE, Workspace, every_engine
from test_terraform_module import CA, scripts, spellings

pytestmark = pytest.mark.slow


@every_engine
def test_the_output_lands_in_a_launch_template(engine, tmp_path, moto, aws):
    shutil.copytree(MODULE, tmp_path / "terraform")
    space = Workspace(engine, tmp_path, at="terraform/examples/launch-template", env=aws, files={"test.tf": PROVIDER + '''
output "sent" {
  value     = { user_data = module.user_data.user_data, token = random_password.token.result }
  sensitive = true
}
output "id" { value = aws_launch_template.node.id }
'''})
    write(space.folder, {"terraform.tfvars.json": json.dumps({
        "cluster": {"name": "demo", "endpoint": "https://demo.example.com", "ca": CA, "cidr": "172.20.0.0/16"},
        "security_group_ids": texts(ec2(moto, "DescribeSecurityGroups"), "groupId")[:1]})})
    got = space.apply()
    stored = stored_user_data(moto, got["id"])
    assert stored == got["sent"]["user_data"]
    assert got["sent"]["token"] in scripts(stored)[0]
    printed = space.must("plan", "-replace=random_password.token")
    assert "user_data" in printed
    assert not [s for s in spellings(got["sent"]["token"]) + [stored[:80]] if s in printed]


@every_engine
def test_offloaded_scripts_are_uploaded_in_the_first_apply(engine, tmp_path, moto, aws):
    snippet = re.search(r'resource "aws_s3_object".*?\n}\n', (ROOT / "docs" / "compose.md").read_text(), re.S)[0]
    inputs = r'''
  values                 = { token = random_password.token.result, bucket = terraform_data.bucket.output }
  cloudinit_post_nodeadm = [
    { content = "#!/bin/sh\necho ${terraform_data.bucket.id}\n" },
    { content = "#!/bin/sh\necho <ud:token>\n${join("", [for i in range(999) : "# a line of some length\n"])}"
      offload = "s3://<ud:bucket>/PREFIX" },
  ]
'''
    request("s3", f"{moto}/fleet", method="PUT")
    space = provider_space(engine, tmp_path, {"main.tf": PROVIDER + f'''
resource "random_password" "token" {{ length = 32 }}
resource "terraform_data" "bucket" {{ input = "fleet" }}
resource "udcompose_user_data" "node" {{ {inputs.replace("PREFIX", "provider")} }}
module "user_data" {{
  source = "MODULE"
  {inputs.replace("PREFIX", "module")}
}}
output "sent" {{
  value = {{ token = random_password.token.result, provider = udcompose_user_data.node.user_data,
            module = module.user_data.user_data }}
  sensitive = true
}}
''' + snippet + snippet.replace("udcompose_user_data.node", "module.user_data").replace('"script"', '"other"')}, env=aws)

    def uploaded():
        sent = space.outputs()["sent"]
        for route in "provider", "module":
            key, digest = re.search(rf"s3://fleet/({route}/(\w+)\.post-2)", scripts(sent[route])[1]).groups()
            script = request("s3", f"{moto}/fleet/{key}")
            assert hashlib.sha256(script).hexdigest() == digest and sent["token"].encode() in script
            assert len(script) > 16384 > len(base64.b64decode(sent[route]))
        return sent["token"]

    printed = space.must("apply", "-auto-approve")
    first = uploaded()
    printed += space.must("apply", "-auto-approve", "-replace=random_password.token")
    second = uploaded()
    assert first != second and not [s for s in spellings(first) + spellings(second) if s in printed]
