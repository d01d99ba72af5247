"""The recipes for the root module of terraform-aws-eks.

The slow tests apply them against moto with the real module. UD_EKS_CHECKOUT and UD_KMS_CHECKOUT name
clones of terraform-aws-eks and terraform-aws-kms, with their tags.
"""

import base64
import json
import os
import re
import shutil
import subprocess

import pytest
from aws_space import PROVIDER, confined_to, ec2, stored_user_data, texts
from provider_space import provider_space
from support import ROOT, TOOLS, missing, output, write
from terraform import MODULE, Workspace, flat
from test_terraform_module import CA, scripts, spellings

RELEASES = [(20, "terraform-1.5"), (21, "terraform"), (21, "opentofu")]
SOURCE = re.compile(r'source += "terraform-aws-modules/(\w+)/aws"\n +version = "(.*?)".*')
SENDER = {"provider": "udcompose_user_data.node", "module": "module.user_data"}
AMI = "ami-12c6146b"


def recipe(major, route):
    return (MODULE / "examples" / f"eks-v{major}-{route}" / "main.tf").read_text()


def workspace(engine, folder, major, route, files, **options):
    """A copy of a recipe's folder, in which `files` are added or replaced."""
    shutil.copytree(MODULE, folder / "terraform")
    at = f"terraform/examples/eks-v{major}-{route}"
    if route == "provider":
        return provider_space(engine, folder, {"versions.tf": "", **files}, at=at, **options)
    return Workspace(engine, folder, files, at, **options)


def sent(route, **more):
    values = {"user_data": f"{SENDER[route]}.user_data", "token": "random_password.token.result", **more}
    members = "".join(f"{name} = {value}\n" for name, value in values.items())
    return f'output "sent" {{\n sensitive = true\n value = {{\n{members}}}\n}}\n'


def assert_right(stored, got, major):
    assert stored == got["user_data"]
    assert scripts(stored) == [f"#!/bin/bash\nregister --token '{got['token']}'\n"]
    document = base64.b64decode(stored)
    assert b"maxPods: 58" in document and (b"apiServerEndpoint" in document) == (major == 20)
    # A cluster of moto's has random letters for its CA.
    assert output("check", "--strict", "--allow=not-a-certificate", "--via=eks-managed", "-", stdin=document) == b""


@pytest.mark.parametrize("major, engine, route", [
    (20, "terraform-1.5", "provider"), (20, "terraform-1.5", "module"),
    (21, "terraform", "provider"), (21, "opentofu", "module")])
def test_a_recipes_template_gives_the_user_data(major, engine, route, tmp_path):
    """In the module's place stands one that only fills the node group's template."""
    text = re.sub(r" +aws += .*\n", "", SOURCE.sub('source = "./eks"', recipe(major, route)))
    inputs = re.findall(r"^  (\w+) += ", text.partition('source = "./eks"')[2], re.M)
    cluster = {"name": "demo", "endpoint": "https://demo.example.com", "certificate_authority_data": CA,
               "service_cidr": "172.20.0.0/16"}
    stand_in = "".join(f'variable "{name}" {{}}\n' for name in inputs) + "".join(
        f'output "cluster_{name}" {{ value = "{value}" }}\n' for name, value in cluster.items()) + '''
locals { group = var.eks_managed_node_groups.general }
output "stored" {
  value = base64encode(templatefile(local.group.user_data_template_path,
                                    { bootstrap_extra_args = local.group.bootstrap_extra_args }))
}
'''
    space = workspace(engine, tmp_path, major, route, {
        "main.tf": text + sent(route, stored="module.eks.stored"), "eks/main.tf": stand_in})
    space.env.update(TF_VAR_vpc_id="vpc-1", TF_VAR_subnet_ids="[]", TF_VAR_ami_id=AMI)
    got = space.apply()["sent"]
    assert_right(got["stored"], got, major)


def test_the_manual_quotes_the_recipes_and_the_template():
    def lines(text):
        return {" ".join(line.split()) for line in text.splitlines()}

    page = (ROOT / "docs" / "terraform.md").read_text()
    section = re.search(r"^## terraform-aws-eks\n.*?(?=^## )", page, re.S | re.M)[0]
    quoted = lines("".join(re.findall(r"```hcl\n(.*?)```", section, re.S)))
    assert len(quoted) > 15
    assert quoted - {"# ..."} <= lines("".join(recipe(major, route) for major in (20, 21) for route in SENDER))
    templates = {path.read_text() for path in MODULE.rglob("user_data.tpl")}
    assert len(templates) == 1 and f"`{templates.pop().strip()}`" in section


def with_real_modules(text, folder):
    """`text` with each module of the registry replaced by that release from its clone."""
    def unpack(source):
        name, version = source.groups()
        variable = f"UD_{name.upper()}_CHECKOUT"
        if not os.environ.get(variable):
            pytest.skip(f"{variable} names no clone of terraform-aws-{name}")
        (folder / name).mkdir()
        archive = subprocess.check_output(["git", "-C", os.environ[variable], "archive", f"v{version}"])
        subprocess.run(["tar", "-x", "-C", folder / name], input=archive, check=True)
        main = folder / name / "main.tf"
        main.write_text(with_real_modules(main.read_text(), folder))
        return f'source = "{folder / name}"'

    return SOURCE.sub(unpack, text)


# moto has no add-ons, access entries, certificate to fetch, or parameters that name EKS's images.
# Version 20 reads such a parameter for any self-managed group, so only 21 gets one here.
FOR_MOTO = '''
module "eks" {
  enable_irsa             = false
  dataplane_wait_duration = "0s"
  %s
}
'''
CHANGES = {20: 'cluster_service_ipv4_cidr = "172.20.0.0/16"', 21: '''
  service_ipv4_cidr = "172.20.0.0/16"
  addons            = null
  self_managed_node_groups = {
    own = merge({ ami_type = "CUSTOM", ami_id = "%s", create_access_entry = false, create_autoscaling_group = false },
                CARRIER)
  }
''' % AMI}
CARRIER = {"module": "module.user_data.node_group, { bootstrap_extra_args = nonsensitive(module.user_data.rendered) }",
           "provider": '''{ user_data_template_path = "user_data.tpl"
                            bootstrap_extra_args    = nonsensitive(udcompose_user_data.node.rendered) }'''}

# The module's own _user_data, as other kinds of node group call it.
OTHER_KINDS = '''
module "kinds" {
  source   = "%s/eks/modules/_user_data"
  for_each = { AL2_x86_64 = "self", BOTTLEROCKET_ARM_64 = "eks", WINDOWS_CORE_2022_x86_64 = "eks", AL2_ARM_64 = "eks" }

  ami_type                   = each.key
  is_eks_managed_node_group  = each.value == "eks"
  enable_bootstrap_user_data = each.value == "self"
  cluster_service_cidr       = "172.20.0.0/16"
  user_data_template_path    = "../../user_data.tpl"
  bootstrap_extra_args       = %s.rendered
}
'''


def real_workspace(engine, folder, major, route, request, edit):
    text = re.sub(r"( +ami_type .*\n)", r"\1use_latest_ami_release_version = false\n", recipe(major, route))
    text = with_real_modules(edit(text), folder)
    if not list(TOOLS.glob("*/plugins/*/hashicorp/aws/5.*")):
        missing("each provider that terraform-aws-eks needs")
    moto = request.getfixturevalue("moto")
    # Each release of the module takes its own release of the AWS provider, so Terraform starts that.
    space = workspace(engine, folder, major, route, env=confined_to(moto), files={
        "main.tf": text, "moto.tf": PROVIDER,
        "override.tf": FOR_MOTO % CHANGES[major].replace("CARRIER", CARRIER[route])})
    subnets = ec2(moto, "DescribeSubnets")
    space.env.update(TF_VAR_vpc_id=texts(subnets, "vpcId")[0], TF_VAR_ami_id=AMI,
                     TF_VAR_subnet_ids=json.dumps(texts(subnets, "subnetId")[:2]))
    return space, moto


@pytest.mark.slow
@pytest.mark.parametrize("route", SENDER)
@pytest.mark.parametrize("major, engine", RELEASES)
def test_a_recipe_applies_in_one_step(major, engine, route, tmp_path, request):
    more = OTHER_KINDS % (tmp_path, SENDER[route]) + sent(
        route, managed="module.eks.eks_managed_node_groups.general.launch_template_id",
        own="values(module.eks.self_managed_node_groups)[*].launch_template_id",
        kinds="values(module.kinds)[*].user_data")
    space, moto = real_workspace(engine, tmp_path, major, route, request, lambda text: text + more)
    printed = space.must("apply", "-auto-approve")
    got = space.outputs()["sent"]
    assert_right(stored_user_data(moto, got["managed"]), got, major)
    assert [stored_user_data(moto, own) for own in got["own"]] == [got["user_data"]] * (major == 21)
    assert got["kinds"] == [got["user_data"]] * 4
    assert not [s for s in spellings(got["token"]) if s in printed]

    # What the manual says that nonsensitive() shows.
    printed = space.must("plan", "-refresh=false", "-replace=random_password.token")
    assert re.search(r"~ user_data += ", printed)
    assert any(s in printed for s in spellings(got["token"])) == (major == 21)


@pytest.mark.slow
@pytest.mark.parametrize("major, engine, password, error", [
    (20, "terraform-1.5", "%s", "Invalid count argument"),
    (21, "terraform-1.5", "%s", None),
    (21, "terraform", "%s", "Invalid for_each argument"),
    (21, "opentofu", "%s", "Invalid for_each argument"),
    (21, "terraform", "nonsensitive(%s)", None)])
def test_the_password_in_the_node_groups_own_list(major, engine, password, error, tmp_path, request):
    own = r'''{
      enable_bootstrap_user_data = true
      cloudinit_post_nodeadm     = [{ content_type = "text/x-shellscript", content = "#!/bin/sh\necho '${%s}'" }]
    }''' % (password % "random_password.token.result")
    space, _ = real_workspace(engine, tmp_path, major, "module", request,
                              lambda text: re.sub(r" +bootstrap_extra_args .*", "", text)
                              .replace("module.user_data.node_group", own))
    if error:
        assert error in flat(space.refuses("plan"))
    else:
        space.must("plan")
