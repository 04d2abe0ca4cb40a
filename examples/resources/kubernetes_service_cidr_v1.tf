resource "kubernetes_service_cidr_v1" "extra" {
  metadata {
    name = "shop-extra"
  }
  spec {
    cidrs = ["198.51.100.0/24"]
  }
}
