data "kubernetes_placement" "web" {
  replicas = 12
  cluster_selector {
    match_labels = { tier = "production" }
  }
  preference {
    cluster      = "*"
    min_replicas = 2
  }
}

output "shares" {
  value = data.kubernetes_placement.web.replicas_by_cluster
}
