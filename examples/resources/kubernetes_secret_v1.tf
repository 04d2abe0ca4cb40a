resource "kubernetes_secret_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
  data = { username = "app", password = "change-me" }
}
