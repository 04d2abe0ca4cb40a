resource "kubernetes_daemon_set_v1" "logs" {
  metadata {
    name      = "logs"
    namespace = "shop"
  }
  spec {
    selector {
      match_labels = { app = "logs" }
    }
    template {
      metadata {
        labels = { app = "logs" }
      }
      spec {
        container {
          name  = "logs"
          image = "example.com/logs:1"
        }
      }
    }
    strategy {
      rolling_update {
        max_unavailable = "50%"
      }
    }
  }
}
