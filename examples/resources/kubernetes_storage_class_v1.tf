resource "kubernetes_storage_class_v1" "fast" {
  metadata {
    name = "shop-fast"
  }
  storage_provisioner = "pd.csi.storage.gke.io"
  parameters          = { type = "pd-ssd" }
  volume_binding_mode = "WaitForFirstConsumer"
  mount_options       = ["noatime"]
}
