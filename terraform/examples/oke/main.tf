# OKE node pools with a value for each availability domain. One domain works as well as three.

terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

variable "availability_domains" {
  type    = list(string)
  default = ["AD-1", "AD-2", "AD-3"]
}

# Stands for something made in each domain, such as a mount target, whose address comes at apply.
resource "random_id" "export" {
  for_each    = toset(var.availability_domains)
  byte_length = 4
}

module "user_data" {
  source = "../.."

  target = "oke"
  gzip   = true
  lanes  = 0

  cloudinit_pre_nodeadm = [{
    content = <<-SH
      #!/bin/bash
      echo "<ud:export>:/shared /shared nfs defaults,nofail 0 0" >>/etc/fstab
    SH
  }]
  cloudinit_post_nodeadm = [{ template = "oke-init" }]

  # The keys are static, and only the values wait for apply.
  groups = {
    for domain in var.availability_domains :
    domain => { values = { export = "nfs-${random_id.export[domain].hex}.example.com" } }
  }
}

output "node_metadata" {
  description = "The `node_metadata` of each domain's oci_containerengine_node_pool."
  value       = { for domain, user_data in module.user_data.user_data : domain => { user_data = user_data } }
}
