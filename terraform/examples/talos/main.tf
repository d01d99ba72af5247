# Talos workers in a single zone: a base config, a patch for the fleet, and a value for the zone.

variable "base_config" {
  description = "The path of the worker.yaml that `talosctl gen config` wrote."
  type        = string
}

variable "zones" {
  type    = list(string)
  default = ["eu-west-1a"]
}

module "user_data" {
  source = "../.."

  target = "talos"

  cloudinit_pre_nodeadm = [{ content = sensitive(file(var.base_config)) }]
  cloudinit_post_nodeadm = [{
    content = <<-YAML
      machine:
        nodeLabels:
          example.com/zone: <ud:zone>
    YAML
  }]
  groups = { for zone in var.zones : zone => { values = { zone = zone } } }
}

output "user_data" {
  description = "The user data of each zone's launch template."
  value       = module.user_data.user_data
  sensitive   = true
}
