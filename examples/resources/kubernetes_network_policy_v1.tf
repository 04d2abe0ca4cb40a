resource "kubernetes_network_policy_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {
      match_labels = { app = "web" }
    }
    ingress {
      from {
        namespace_selector {
          match_labels = { role = "edge" }
        }
      }
      ports {
        port = 8080
      }
    }
  }
}
