output "kubeconfig" {
  description = "The kubeconfig to give the fleet for this cluster."
  sensitive   = true
  value = yamlencode({
    apiVersion      = "v1"
    kind            = "Config"
    current-context = "fleet"
    contexts        = [{ name = "fleet", context = { cluster = "member", user = "fleet" } }]
    users           = [{ name = "fleet", user = { token = kubernetes_secret_v1.token.data["token"] } }]
    clusters = [{
      name = "member"
      cluster = {
        server                     = var.server
        certificate-authority-data = base64encode(kubernetes_secret_v1.token.data["ca.crt"])
      }
    }]
  })
}
