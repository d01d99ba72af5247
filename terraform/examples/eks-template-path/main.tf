# A managed node group of terraform-aws-eks whose template is nothing but the finished document.

terraform {
  required_providers {
    aws    = { source = "hashicorp/aws" }
    random = { source = "hashicorp/random" }
  }
}

variable "cluster" {
  description = "The cluster to join, as `aws eks describe-cluster` gives it."
  type        = object({ name = string, endpoint = string, ca = string, cidr = string })
}

variable "subnet_ids" {
  type = list(string)
}

module "user_data" {
  source = "../.."

  via = "eks-managed"

  cloudinit_pre_nodeadm = [{
    content = <<-YAML
      apiVersion: node.eks.aws/v1alpha1
      kind: NodeConfig
      spec:
        kubelet:
          config:
            maxPods: 58
    YAML
  }]
  cloudinit_post_nodeadm = [{
    content = <<-SH
      #!/bin/bash
      printf %s <ud:token> >/etc/agent-token
    SH
  }]
  values = { token = random_password.token.result }
  lanes  = 0
}

resource "random_password" "token" {
  length = 32
}

module "node_group" {
  source  = "terraform-aws-modules/eks/aws//modules/eks-managed-node-group"
  version = "~> 21.19"

  name                 = "general"
  cluster_name         = var.cluster.name
  cluster_service_cidr = var.cluster.cidr
  subnet_ids           = var.subnet_ids

  # That file must not end in a newline.
  user_data_template_path = "${path.module}/user_data.tpl"
  bootstrap_extra_args    = module.user_data.rendered
}
