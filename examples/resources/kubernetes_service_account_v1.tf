resource "kubernetes_service_account_v1" "deployer" {
  metadata {
    name      = "deployer"
    namespace = "shop"
  }
  image_pull_secret {
    name = "registry"
  }
}
