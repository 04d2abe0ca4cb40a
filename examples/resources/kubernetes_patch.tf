resource "kubernetes_patch" "coredns" {
  api_version = "apps/v1"
  kind        = "Deployment"
  metadata {
    name      = "coredns"
    namespace = "kube-system"
  }
  patch = {
    spec = {
      replicas = 3
      template = { metadata = { annotations = { "eks.amazonaws.com/compute-type" = null } } }
    }
  }
  wait {
    rollout = true
  }
}
