data "kubernetes_mutating_webhook_configuration_v1" "injector" {
  metadata {
    name = "injector"
  }
}

output "webhook_names" {
  value = data.kubernetes_mutating_webhook_configuration_v1.injector.webhook[*].name
}
