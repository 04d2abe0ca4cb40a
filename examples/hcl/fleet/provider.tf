provider "kubernetes" {
  dynamic "cluster" {
    for_each = var.clusters
    content {
      name           = cluster.key
      labels         = cluster.value.labels
      config_path    = cluster.value.kubeconfig
      config_context = cluster.value.context
    }
  }
}
