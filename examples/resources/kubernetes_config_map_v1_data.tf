resource "kubernetes_config_map_v1_data" "settings" {
  metadata {
    name      = "settings"
    namespace = "shop"
  }
  data = { currency = "EUR" }
}
