data "kubernetes_storage_class_v1" "standard" {
  metadata {
    name = "standard"
  }
}

output "provisioner" {
  value = data.kubernetes_storage_class_v1.standard.storage_provisioner
}
