variable "clusters" {
  description = "The fleet, by name: how to reach each cluster, its labels, and what differs there."
  type = map(object({
    kubeconfig   = string
    context      = optional(string)
    labels       = optional(map(string), {})
    weight       = optional(number, 1)
    min_replicas = optional(number)
    max_replicas = optional(number)
    image        = optional(string)
    settings     = optional(map(string), {})
  }))
}

variable "selector" {
  description = "The labels that a cluster must have to run the application."
  type        = map(string)
  default     = { tier = "prod" }
}

variable "replicas" {
  description = "How many pods to run over all selected clusters."
  type        = number
  default     = 6
}

variable "namespace" {
  description = "A namespace that exists in every selected cluster. The join example makes it."
  type        = string
  default     = "web"
}

variable "image" {
  description = "The image to run, where a cluster names no other. It must listen on port 80."
  type        = string
  default     = "nginx:1.27"
}

variable "settings" {
  description = "Environment variables for every cluster. A cluster's own settings win."
  type        = map(string)
  default     = { GREETING = "Hello" }
}

variable "host" {
  description = "The host name that the Ingress answers for."
  type        = string
  default     = "web.example.com"
}
