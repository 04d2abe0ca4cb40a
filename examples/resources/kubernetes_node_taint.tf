resource "kubernetes_node_taint" "batch" {
  metadata {
    name = "node-1"
  }
  taint {
    key    = "dedicated"
    value  = "batch"
    effect = "NoSchedule"
  }
}
