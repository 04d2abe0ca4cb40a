resource "kubernetes_bundle" "gateway" {
  name             = "gateway"
  namespace        = "gateway-system"
  create_namespace = true
  files            = ["${path.module}/vendor/*.yaml"]

  ignore_fields {
    kind  = "ConfigMap"
    name  = "gateway-settings"
    paths = ["data.log-level"]
  }
}
