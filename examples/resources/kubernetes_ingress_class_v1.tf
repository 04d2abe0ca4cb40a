resource "kubernetes_ingress_class_v1" "edge" {
  metadata {
    name = "shop-edge"
  }
  spec {
    controller = "example.com/edge"
    parameters {
      api_group = "example.com"
      kind      = "EdgeSettings"
      name      = "public"
    }
  }
}
