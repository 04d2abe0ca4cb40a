data "kubernetes_fleet_endpoints" "web" {
  only_ready = true
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "fleet_addresses" {
  value = data.kubernetes_fleet_endpoints.web.ips
}
