variable "kubeconfig" {
  description = "An administrator's kubeconfig for the cluster that joins. The fleet never uses it."
  type        = string
}

variable "server" {
  description = "The address at which the fleet reaches the cluster's API server."
  type        = string
}

variable "namespace" {
  description = "The namespace to make for the application, and the only one that the fleet may change."
  type        = string
  default     = "web"
}
