resource "kubernetes_pod_v1" "toolbox" {
  metadata {
    name      = "toolbox"
    namespace = "shop"
  }
  spec {
    container {
      name  = "toolbox"
      image = "example.com/toolbox:1"
      volume_mount {
        name       = "scratch"
        mount_path = "/scratch"
      }
    }
    volume {
      name = "scratch"
      empty_dir {}
    }
  }
}
