variable "cloudinit_pre_nodeadm" {
  description = "The parts before the generated one. Each has `content`, or a ready-made `template` with its inputs in `with`."
  type = list(object({
    content      = optional(string)
    content_type = optional(string)
    filename     = optional(string)
    merge_type   = optional(string)
    offload      = optional(string)
    literal      = optional(bool)
    template     = optional(string)
    with         = optional(map(string))
  }))
  default  = []
  nullable = false
}

variable "cloudinit_post_nodeadm" {
  description = "The parts after the generated one. On AL2023 their scripts still run before the kubelet starts."
  type = list(object({
    content      = optional(string)
    content_type = optional(string)
    filename     = optional(string)
    merge_type   = optional(string)
    offload      = optional(string)
    literal      = optional(bool)
    template     = optional(string)
    with         = optional(map(string))
  }))
  default  = []
  nullable = false
}

# The next three are `any` with a list as their default. Terraform knows an unknown string from an
# empty list at plan, but not from null or "", so only this keeps the part count known.

variable "pre_bootstrap_user_data" {
  description = "A string: a script (AL2, OKE), PowerShell (Windows) or TOML (Bottlerocket) before the bootstrap."
  type        = any
  default     = []
  nullable    = false
}

variable "post_bootstrap_user_data" {
  description = "The same, after the bootstrap."
  type        = any
  default     = []
  nullable    = false
}

variable "bootstrap_extra_args" {
  description = "Arguments of the bootstrap, as a list or as a string that is split at unquoted spaces. On Bottlerocket, TOML."
  type        = any
  default     = []
  nullable    = false
}

variable "enable_bootstrap_user_data" {
  description = "Whether to add the part that joins the node to the cluster."
  type        = bool
  default     = false
  nullable    = false
}

variable "cluster_name" {
  description = "The cluster's name."
  type        = string
  default     = null
}

variable "cluster_endpoint" {
  description = "The URL of its API server."
  type        = string
  default     = null
}

variable "cluster_auth_base64" {
  description = "Its certificate authority, in base64."
  type        = string
  default     = null
}

variable "cluster_service_cidr" {
  description = "Its service CIDR, IPv4 or IPv6."
  type        = string
  default     = null
}

variable "values" {
  description = "A map of what the placeholders stand for. Anything in it may be unknown until apply."
  type        = any
  default     = {}
  nullable    = false
}

variable "groups" {
  description = "One document for each key. A group may have `values`, which win over the shared ones, and the two lists of parts."
  type        = any
  default     = null

  validation {
    condition = alltrue([
      for group in values(merge(var.groups)) : length(setsubtract(keys(merge(group)), [
        "values", "cloudinit_pre_nodeadm", "cloudinit_post_nodeadm", "pre", "node_config", "post"
      ])) == 0
    ])
    error_message = "A group takes values, cloudinit_pre_nodeadm and cloudinit_post_nodeadm, or the manifest's pre, node_config and post."
  }
}

variable "ami_type" {
  description = "An EKS AMI type, such as AL2023_x86_64_STANDARD. It picks the target."
  type        = string
  default     = null

  validation {
    condition     = can(regex("^(AL2023_|AL2_|BOTTLEROCKET_|WINDOWS_|CUSTOM$)", coalesce(var.ami_type, "CUSTOM")))
    error_message = "An ami_type starts with AL2023_, AL2_, BOTTLEROCKET_ or WINDOWS_, or is CUSTOM. For another system, set target."
  }
}

variable "target" {
  description = "Who reads the document. It wins over `ami_type`; without either it is al2023."
  type        = string
  default     = null
}

variable "via" {
  description = "Who launches the node: self, eks-managed or karpenter. With `enable_bootstrap_user_data` the default is self."
  type        = string
  default     = null
}

variable "kubernetes_version" {
  description = "The release that the nodes run, such as \"1.33\". It decides findings, never bytes."
  type        = string
  default     = null
}

variable "gzip" {
  description = "false, true (whole), \"whole\", \"parts\" or \"auto\"."
  type        = string
  default     = null
}

variable "boundary" {
  description = "The MIME boundary, to keep the bytes of a cloudinit_config that set one."
  type        = string
  default     = null
}

variable "max_size" {
  description = "The size limit in bytes, in place of the target's. 0 is none."
  type        = number
  default     = null
}

variable "allow" {
  description = "The codes of findings to suppress."
  type        = list(string)
  default     = []
  nullable    = false
}

variable "program" {
  description = "The udcompose command: a name on PATH, or a path."
  type        = string
  default     = "udcompose"
  nullable    = false
}

variable "program_version" {
  description = "The exact version that the command must have, such as \"0.1.0\"."
  type        = string
  default     = null
}

variable "lanes" {
  description = "How many separate reads check each list at plan, so that an unknown part does not defer the checks of all. Use 0 when unknowns are only in `values`."
  type        = number
  default     = 2
  nullable    = false

  validation {
    condition     = var.lanes >= 0 && floor(var.lanes) == var.lanes
    error_message = "The number of lanes is a whole number from 0."
  }
}
