"""check and inspect on the plans, states and outputs that real Terraform and OpenTofu print."""

import json

import pytest
from aws_space import PROVIDER
from support import run
from terraform import Workspace, every_engine

KUBELET = r"apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config:\n"

PARTS = '''
variable "secret" {
  default   = "hushKey"
  sensitive = true
}
locals { kubelet = "KUBELET" }
resource "terraform_data" "late" {}
data "cloudinit_config" "deferred" {
  gzip = false
  part { content = "#!/bin/sh\\necho ${terraform_data.late.id}\\n" }
  part {
    content_type = "application/node.eks.aws"
    content      = "${local.kubelet}      maxPod: 1\\n"
  }
}
data "cloudinit_config" "secret" {
  gzip = false
  part {
    content_type = "application/node.eks.aws"
    content      = "${local.kubelet}      ${var.secret}: 1\\n"
  }
}
data "cloudinit_config" "deferred_secret" {
  gzip = false
  part { content = "#!/bin/sh\\necho ${terraform_data.late.id}\\n" }
  part { content = "#cloud-config\\n${var.secret}: 1\\n" }
}
data "cloudinit_config" "plain" {
  gzip          = false
  base64_encode = false
  part { content = "#!/bin/sh\\necho $${HOME} %%{x}\\n" }
  part { content = "#cloud-config\\nruncmd: 5\\n" }
}
resource "terraform_data" "oci" {
  input = { metadata = { user_data = data.cloudinit_config.secret.rendered } }
}
output "text" { value = data.cloudinit_config.plain.rendered }
output "user_data" { value = { web = base64encode(data.cloudinit_config.plain.rendered) } }
output "hidden" {
  value     = "${local.kubelet}      ${var.secret}: 1\\n"
  sensitive = true
}
output "address" { value = "10.0.0.1" }
'''.replace("KUBELET", KUBELET)


def check(text, *flags):
    done = run("check", "--json", *flags, "-", stdin=text.encode())
    assert "hush" not in done.stdout.decode() + done.stderr
    return json.loads(done.stdout)


def found(text, *flags):
    return {(f["message"].split(": ")[0], f["code"]) for f in check(text, *flags)["findings"]
            if f["code"] in ("unknown-field", "wrong-type")}


@every_engine
def test_a_plan_its_state_and_its_outputs(engine, tmp_path):
    space = Workspace(engine, tmp_path, {"main.tf": PARTS})
    space.must("plan", "-out=plan")
    plan = space.must("show", "-json", "plan")
    space.must("apply", "plan")
    state = space.must("show", "-json")
    expected = {("data.cloudinit_config.deferred", "unknown-field"), ("terraform_data.oci", "unknown-field"),
                ("data.cloudinit_config.plain", "wrong-type"),
                ("data.cloudinit_config.deferred_secret", "unknown-field")}
    assert found(plan) == found(plan, "--plan") == found(state) == expected
    for text in plan, state:
        refused = run("explain", "--select", "oci", "-", stdin=text.encode())
        assert "[sensitive-data]" in refused.stderr and not refused.stdout
    assert b"hush" not in run("diff", "--plan", "-", stdin=plan.encode()).stdout

    shown = {("output.text", "wrong-type"), ("output.user_data.web", "wrong-type")}
    assert found(space.must("output")) == shown
    assert found(space.must("output", "-json")) == shown | {("output.hidden", "unknown-field")}
    hashes = [[part["sha256"] for part in json.loads(run(
        "inspect", "--json", "-", stdin=space.must("output", *flags, "text").encode()).stdout)["parts"]]
        for flags in (["-raw"], [], ["-json"])]
    assert len(hashes[0]) == 2 and hashes[0] == hashes[1] == hashes[2]


GROUP = '''
resource "aws_launch_template" "NAME" {
  MORE
  user_data = base64encode("#!/bin/sh\\necho\\n")
}
resource "aws_eks_node_group" "NAME" {
  EACH
  cluster_name  = "c"
  node_role_arn = "arn:aws:iam::123456789012:role/r"
  subnet_ids    = ["subnet-1"]
  ami_type      = TYPE
  scaling_config {
    desired_size = 1
    max_size     = 1
    min_size     = 1
  }
  LAUNCH
}
'''


def group(name, kind, reference, each="", more="", dynamic=False):
    block = f'{{\nid = {reference}.id\nversion = "1"\n}}'
    launch = f'dynamic "launch_template" {{\nfor_each = [1]\ncontent {block}\n}}' if dynamic \
        else f"launch_template {block}"
    return (GROUP.replace("NAME", name).replace("MORE", each + more).replace("EACH", each)
            .replace("TYPE", kind).replace("LAUNCH", launch))


@pytest.mark.slow
def test_a_node_group_tells_the_target_of_its_launch_template(tmp_path, aws):
    space = Workspace("terraform", tmp_path, env=aws, files={"main.tf": PROVIDER + '''
module "inner" {
  source   = "./inner"
  for_each = toset(["a.b"])
}
resource "aws_instance" "without" {
  ami           = "ami-1"
  instance_type = "t3.small"
}
''' + group("each", "each.value", "aws_launch_template.each[each.key]",
            each='for_each = { a = "BOTTLEROCKET_x86_64", b = "AL2023_x86_64_STANDARD" }')
        + group("own", '"CUSTOM"', "aws_launch_template.own", more='image_id = "ami-1"'),
        "inner/main.tf": group("this", '"BOTTLEROCKET_x86_64"', "aws_launch_template.this", dynamic=True)})
    space.must("plan", "-out=plan")
    answer = check(space.must("show", "-json", "plan"))
    assert {d["address"]: (d["target"], d["via"]) for d in answer["documents"]} == {
        'aws_launch_template.each["a"]': ("bottlerocket", "eks-managed"),
        'aws_launch_template.each["b"]': ("al2023", "eks-managed"),
        "aws_launch_template.own": ("cloud-init", None),
        'module.inner["a.b"].aws_launch_template.this': ("bottlerocket", "eks-managed")}
    # The plan does not say what the module's dynamic block refers to, so that is a guess.
    assert {(f["message"].split(": ")[0], f["severity"]) for f in answer["findings"]} == {
        ('aws_launch_template.each["a"]', "error"), ('aws_launch_template.each["b"]', "error"),
        ('module.inner["a.b"].aws_launch_template.this', "warning")}
