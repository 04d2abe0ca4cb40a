data "kubernetes_resources" "web" {
  api_version    = "v1"
  kind           = "Pod"
  namespace      = "shop"
  label_selector = "app=web"
}

output "pod_names" {
  value = [for pod in data.kubernetes_resources.web.objects : pod.metadata.name]
}
