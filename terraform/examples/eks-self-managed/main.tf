# A self-managed node group of terraform-aws-eks whose template is the finished document.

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

variable "ami_id" {
  description = "An EKS AL2023 image."
  type        = string
}

module "user_data" {
  source = "../.."

  enable_bootstrap_user_data = true
  cluster_name               = var.cluster.name
  cluster_endpoint           = var.cluster.endpoint
  cluster_auth_base64        = var.cluster.ca
  cluster_service_cidr       = var.cluster.cidr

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
  source  = "terraform-aws-modules/eks/aws//modules/self-managed-node-group"
  version = "~> 21.19"

  name                 = "general"
  cluster_name         = var.cluster.name
  cluster_endpoint     = var.cluster.endpoint
  cluster_auth_base64  = var.cluster.ca
  cluster_service_cidr = var.cluster.cidr
  subnet_ids           = var.subnet_ids

  # With an AL2023 type, the module would wrap the whole document in one NodeConfig part.
  ami_type = "CUSTOM"
  ami_id   = var.ami_id

  # That file must not end in a newline.
  user_data_template_path = "${path.module}/user_data.tpl"
  bootstrap_extra_args    = module.user_data.rendered
}
