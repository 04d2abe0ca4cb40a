resource "kubernetes_volume_attributes_class_v1" "busy" {
  metadata {
    name = "shop-busy"
  }
  driver_name = "pd.csi.storage.gke.io"
  parameters  = { iops = "3000" }
}
