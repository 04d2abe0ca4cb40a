resource "kubernetes_csi_driver_v1" "csi" {
  metadata {
    name = "shop.csi.example.com"
  }
  spec {
    volume_lifecycle_modes = ["Persistent"]
    attach_required        = false
    pod_info_on_mount      = true
    fs_group_policy        = "File"
  }
}
