data "kubernetes_pod_v1" "worker" {
  metadata {
    name      = "worker"
    namespace = "shop"
  }
}

output "pod_phase" {
  value = data.kubernetes_pod_v1.worker.status
}
