data "kubernetes_helm_template" "shop" {
  name         = "shop"
  namespace    = "shop"
  chart        = "${path.module}/charts/shop"
  kube_version = "1.34.0"
  set          = [{ name = "image.tag", value = "2.1" }]
}
