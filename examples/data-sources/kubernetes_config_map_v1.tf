data "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = "shop"
  }
}

output "mode" {
  value = data.kubernetes_config_map_v1.settings.data["mode"]
}
