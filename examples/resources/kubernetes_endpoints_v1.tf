resource "kubernetes_endpoints_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
  subset {
    address {
      ip = "192.0.2.10"
    }
    port {
      name = "sql"
      port = 5432
    }
  }
}
