data "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = "shop"
  }
}

output "password" {
  value     = data.kubernetes_secret_v1.login.data["password"]
  sensitive = true
}
