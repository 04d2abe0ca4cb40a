data "kubernetes_endpoint_slice_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
}

output "database_addresses" {
  value = flatten(data.kubernetes_endpoint_slice_v1.database.endpoint[*].addresses)
}
