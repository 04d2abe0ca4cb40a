terraform {
  required_providers {
    kubernetes = { source = "terraform.local/bowline/kubernetes" }
  }
}

variable "replicas" {
  type    = number
  default = 2
}

locals {
  labels = { app = "web" }
}

resource "kubernetes_deployment_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    replicas = var.replicas
    selector {
      match_labels = local.labels
    }
    template {
      metadata {
        labels = local.labels
      }
      spec {
        container {
          name  = "web"
          image = "nginx:1.27"
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    type     = "LoadBalancer"
    selector = local.labels
    port {
      port = 80
    }
  }
}

output "address" {
  value = kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip
}
