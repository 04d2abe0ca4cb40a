data "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "ingress_address" {
  value = data.kubernetes_ingress_v1.web.status[0].load_balancer[0].ingress[0].ip
}
