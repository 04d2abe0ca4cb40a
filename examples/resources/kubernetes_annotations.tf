resource "kubernetes_annotations" "web" {
  api_version = "apps/v1"
  kind        = "Deployment"
  metadata {
    name      = "web"
    namespace = "shop"
  }
  annotations = { "example.com/owner" = "payments" }
}
