resource "kubernetes_pod_template_v1" "worker" {
  metadata {
    name      = "worker"
    namespace = "shop"
  }
  template {
    metadata {
      labels = { app = "worker" }
    }
    spec {
      container {
        name  = "worker"
        image = "example.com/worker:1"
      }
    }
  }
}
