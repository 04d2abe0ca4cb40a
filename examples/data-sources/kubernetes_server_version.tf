data "kubernetes_server_version" "current" {}

output "server_version" {
  value = data.kubernetes_server_version.current.version
}
