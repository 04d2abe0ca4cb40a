resource "kubernetes_helm_release" "shop" {
  name             = "shop"
  namespace        = "shop"
  create_namespace = true

  repository = "oci://registry.example.com/charts"
  chart      = "shop"
  version    = "1.4.0"

  values = [yamlencode({ replicas = 3 })]
  set    = [{ name = "image.tag", value = "2.1" }]
}
