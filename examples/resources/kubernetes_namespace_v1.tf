resource "kubernetes_namespace_v1" "staging" {
  metadata {
    name   = "shop-staging"
    labels = { team = "shop" }
  }
}
