data "kubernetes_endpoints_v1" "database" {
  metadata {
    name      = "database"
    namespace = "shop"
  }
}

output "database_subsets" {
  value = data.kubernetes_endpoints_v1.database.subset
}
