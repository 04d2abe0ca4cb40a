resource "kubernetes_runtime_class_v1" "sandbox" {
  metadata {
    name = "shop-sandbox"
  }
  handler = "runsc"
  overhead {
    pod_fixed = { memory = "64Mi" }
  }
  scheduling {
    node_selector = { sandbox = "true" }
  }
}
