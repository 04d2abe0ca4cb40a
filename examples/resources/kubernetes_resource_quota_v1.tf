resource "kubernetes_resource_quota_v1" "counts" {
  metadata {
    name      = "counts"
    namespace = "shop"
  }
  spec {
    hard = { pods = 100, "services.loadbalancers" = 2 }
  }
}
