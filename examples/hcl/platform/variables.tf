variable "clusters" {
  description = "The path of each cluster's kubeconfig."
  type        = object({ staging = string, production = string })
}

variable "namespace" {
  description = "The namespace to create in each cluster."
  default     = "platform"
}

variable "system_namespace" {
  description = "Where the clusters run CoreDNS."
  default     = "kube-system"
}

variable "operator_image" {
  description = "The image of the queue operator."
  default     = "example.com/queue-operator:1"
}

variable "broker_token" {
  description = "What the operator signs in to its message broker with."
  type        = string
  sensitive   = true
}

variable "shop_image" {
  description = "The image of the application."
  default     = "example.com/shop:1"
}
