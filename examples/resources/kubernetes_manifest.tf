resource "kubernetes_manifest" "orders" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Queue"
    metadata   = { name = "orders", namespace = "shop" }
    spec       = { size = 3 }
  }
  wait {
    condition {
      type = "Ready"
    }
  }
}
