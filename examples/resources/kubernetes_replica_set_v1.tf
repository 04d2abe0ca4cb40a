resource "kubernetes_replica_set_v1" "cache" {
  metadata {
    name      = "cache"
    namespace = "shop"
  }
  spec {
    replicas = 2
    selector {
      match_labels = { app = "cache" }
    }
    template {
      metadata {
        labels = { app = "cache" }
      }
      spec {
        container {
          name  = "cache"
          image = "example.com/cache:1"
        }
      }
    }
  }
}
