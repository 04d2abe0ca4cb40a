ephemeral "kubernetes_token_request_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
  spec {
    expiration_seconds = 3600
  }
}
