resource "kubernetes_lease_v1" "leader" {
  metadata {
    name      = "leader"
    namespace = "shop"
  }
  spec {
    lease_duration_seconds = 15
  }
}
