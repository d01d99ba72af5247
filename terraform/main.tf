# One unknown in a query puts its whole read off until apply. So the layout is read without the
# values, and each list again in a fixed number of lanes, to check at plan all that is known.

locals {
  # The oldest command that has every key which this module sends and reads.
  oldest_version = [0, 1, 0]
  version_error  = "This module needs udcompose ${coalesce(var.program_version, "${join(".", local.oldest_version)} or newer")}, and `program` names another version."

  lanes = {
    for lane in setproduct(["pre", "post"], range(var.lanes)) :
    "${lane[0]}-${lane[1]}" => { slot = lane[0], index = lane[1] }
  }
}

data "external" "lane" {
  for_each = local.lanes

  program = [var.program, "terraform"]
  query = {
    "ud:op" = "check"
    "ud:manifest" = jsonencode(merge(local.settings, {
      (each.value.slot) = [for i, part in local.slots[each.value.slot] : part if i % var.lanes == each.value.index]
      groups = {
        for i, name in keys(local.group_slots) : name => {
          for slot, parts in local.group_slots[name] : slot => parts if(slot == "pre") == (each.value.slot == "pre")
        } if i % var.lanes == each.value.index && length(local.group_slots[name]) > 0
      }
    }))
  }

  lifecycle {
    postcondition {
      condition     = var.program_version == null || lookup(self.result, "version", "") == var.program_version
      error_message = local.version_error
    }
  }
}

data "external" "plan" {
  program = [var.program, "terraform"]
  query = {
    "ud:op"       = "plan"
    "ud:manifest" = jsonencode(merge(local.layout, { groups = local.group_slots }))
  }

  lifecycle {
    precondition {
      condition = local.target != "al2023" || trimspace(join("", flatten([
        var.pre_bootstrap_user_data, var.post_bootstrap_user_data, var.bootstrap_extra_args
      ]))) == ""
      error_message = "AL2023 has no bootstrap script, so pre_bootstrap_user_data, post_bootstrap_user_data and bootstrap_extra_args would be lost. Move scripts to cloudinit_pre_nodeadm, and arguments into a NodeConfig."
    }

    precondition {
      condition     = local.takes_args || contains(["al2023", "bottlerocket"], local.target) || join("", flatten([var.bootstrap_extra_args])) == ""
      error_message = "This target has no bootstrap to take bootstrap_extra_args."
    }

    precondition {
      condition     = !contains(["al2", "windows"], local.target) || var.enable_bootstrap_user_data || length(local.bootstrap_args) == 0
      error_message = "bootstrap_extra_args would be lost: only the generated part takes them. Set enable_bootstrap_user_data."
    }

    precondition {
      condition = !local.takes_args || can(regex(
        local.target == "windows" ? "^(?:[^'\"$`]|'[^']*'|\"[^\"$`]*\")*$" : "^(?:[^'\"$`\\\\]|'[^']*'|\"[^\"$`\\\\]*\")*$",
        local.command_line,
      ))
      error_message = "bootstrap_extra_args has an unclosed quote, or a $, backtick or escape outside single quotes. Arguments are passed as data and nothing in them is expanded: give them as a list."
    }

    postcondition {
      condition = var.program_version != null ? lookup(self.result, "version", "") == var.program_version : (
        sum([
          for i, number in regex("^(\\d+)\\.(\\d+)\\.(\\d+)", lookup(self.result, "version", "0.0.0")) :
          (number - local.oldest_version[i]) * pow(1000, 2 - i)
        ]) >= 0
      )
      error_message = local.version_error
    }
  }
}

locals {
  # The names are known at plan even when the values are not.
  all_names = concat(keys(var.values), local.group_names)
  given     = try(nonsensitive(local.all_names), local.all_names)
  taken     = [for name in jsondecode(data.external.plan.result.values) : split(".", name)[0]]
  missing   = [for name in jsondecode(data.external.plan.result.required) : name if !contains(local.given, split(".", name)[0])]
  unused    = setsubtract(local.given, local.taken)
}

data "external" "render" {
  program = [var.program, "terraform"]
  query = merge(local.cluster_values, {
    # An empty map of groups asks for no document at all.
    "ud:op"       = var.groups != null && length(local.groups) == 0 ? "plan" : "render"
    "ud:manifest" = jsonencode(merge(local.layout, { groups = local.groups_with_all }))
    "ud:values"   = jsonencode(local.shared_values)
    "ud:expect"   = data.external.plan.result.layout_sha256
  })

  lifecycle {
    precondition {
      condition = length(local.missing) == 0 || (var.groups != null && length(local.groups) == 0)
      error_message = join("", [
        "The parts take values that are not given: ${join(", ", local.missing)} [missing-value]\n",
        length(local.unused) > 0 ? "help: did you mean ${join(" or ", local.unused)}, which no part takes?" : "help: add them to `values`, or add |optional to their placeholders",
      ])
    }
  }
}
