# data "external" without the module: the layout is the program, and the values are the query.

terraform {
  required_providers {
    external = { source = "hashicorp/external" }
    random   = { source = "hashicorp/random" }
  }
}

resource "random_password" "token" {
  length = 32
}

locals {
  program = ["udcompose", "terraform", "--via=eks-managed", "--post=${path.module}/agent.sh"]
}

# It has no unknown, so Terraform reads it at plan, and mistakes show there.
data "external" "plan" {
  program = local.program
  query   = { "ud:op" = "plan" }
}

data "external" "user_data" {
  program = local.program
  query = {
    "ud:expect" = data.external.plan.result.layout_sha256
    token       = random_password.token.result
  }
}

output "user_data" {
  # The provider never marks its result, whatever the query holds.
  value     = sensitive(data.external.user_data.result.user_data)
  sensitive = true
}
