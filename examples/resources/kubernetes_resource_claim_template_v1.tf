resource "kubernetes_resource_claim_template_v1" "one_gpu" {
  metadata {
    name      = "one-gpu"
    namespace = "shop"
  }
  spec {
    spec {
      devices {
        request {
          name = "gpu"
          exactly {
            device_class_name = "gpu.example.com"
            count             = 1
          }
        }
      }
    }
  }
}
