resource "kubernetes_replication_controller_v1" "queue" {
  metadata {
    name      = "queue"
    namespace = "shop"
    labels    = { app = "queue" }
  }
  spec {
    replicas = 2
    selector = { app = "queue" }
    template {
      metadata {
        labels = { app = "queue" }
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
