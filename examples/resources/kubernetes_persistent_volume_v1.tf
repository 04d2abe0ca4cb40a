resource "kubernetes_persistent_volume_v1" "archive" {
  metadata {
    name = "shop-archive"
  }
  spec {
    capacity           = { storage = "100Gi" }
    access_modes       = ["ReadWriteMany"]
    storage_class_name = "archive"
    persistent_volume_source {
      nfs {
        server = "files.example.com"
        path   = "/archive"
      }
    }
  }
}
