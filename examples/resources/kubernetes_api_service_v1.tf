resource "kubernetes_api_service_v1" "metrics" {
  metadata {
    name = "v1.metrics.shop.example.com"
  }
  spec {
    group                  = "metrics.shop.example.com"
    version                = "v1"
    group_priority_minimum = 100
    version_priority       = 15
  }
}
