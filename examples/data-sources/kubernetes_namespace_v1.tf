data "kubernetes_namespace_v1" "shop" {
  metadata {
    name = "shop"
  }
}

output "namespace_labels" {
  value = data.kubernetes_namespace_v1.shop.metadata[0].labels
}
