terraform {
  required_providers {
    kubernetes = { source = "terraform.local/bowline/kubernetes" }
  }
}

variable "kubeconfig" {
  description = "The path of the cluster's kubeconfig."
  type        = string
}

variable "namespace" {
  description = "The namespace to create."
  type        = string
  default     = "demo"
}

variable "release" {
  description = "The file in releases/ that the bundle installs."
  type        = string
  default     = "v1"
}

provider "kubernetes" {
  config_path = var.kubeconfig
}

resource "kubernetes_namespace_v1" "demo" {
  metadata {
    name = var.namespace
    # On the test cluster, this label turns on what GKE Autopilot does to workloads.
    labels = { "bowline.test/autopilot" = "true" }
  }
}

resource "kubernetes_replication_controller_v1" "queue" {
  metadata {
    name      = "queue"
    namespace = kubernetes_namespace_v1.demo.metadata[0].name
  }
  spec {
    replicas = 2
    selector = { app = "queue" }
    template {
      metadata {
        labels      = { app = "queue", tier = "backend" }
        annotations = { "prometheus.io/scrape" = "true" }
      }
      spec {
        init_container {
          name  = "migrate"
          image = "example.com/migrate:1"
        }
        container {
          name  = "queue"
          image = "example.com/queue:1"
        }
      }
    }
  }
}

# Autopilot raises this request and adds others, a toleration and security settings. None of that is a diff.
resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.demo.metadata[0].name
  }
  spec {
    replicas = 3
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        container {
          name  = "web"
          image = "example.com/web:1"
          resources {
            requests = { cpu = "10m" }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.demo.metadata[0].name
  }
  spec {
    type     = "LoadBalancer"
    selector = kubernetes_deployment_v1.web.spec[0].selector[0].match_labels
    port {
      port        = 80
      target_port = 8080
    }
  }
}

resource "kubernetes_bundle" "mailer" {
  name      = "mailer"
  namespace = kubernetes_namespace_v1.demo.metadata[0].name
  files     = ["${path.module}/releases/${var.release}.yaml"]
}

output "address" {
  value = kubernetes_service_v1.web.status[0].load_balancer[0].ingress[0].ip
}
