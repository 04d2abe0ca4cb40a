data "kubernetes_service_account_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "account_annotations" {
  value = data.kubernetes_service_account_v1.web.metadata[0].annotations
}
