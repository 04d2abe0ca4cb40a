# A small platform on two clusters, with no provider but Bowline. Its images are placeholders.

resource "kubernetes_namespace_v1" "platform" {
  for_each = var.clusters
  cluster  = each.key

  metadata {
    name = var.namespace
  }
}

locals {
  namespaces = { for cluster, it in kubernetes_namespace_v1.platform : cluster => it.metadata[0].name }
}

# A system object that is not ours. A destroy puts its value back.
resource "kubernetes_patch" "coredns" {
  for_each = var.clusters
  cluster  = each.key

  api_version = "apps/v1"
  kind        = "Deployment"
  metadata {
    name      = "coredns"
    namespace = var.system_namespace
  }
  patch = { spec = { replicas = 2 } }
}

# An operator, from a chart.
resource "kubernetes_helm_release" "queue_operator" {
  for_each = var.clusters
  cluster  = each.key

  name          = "queue-operator"
  namespace     = local.namespaces[each.key]
  chart         = "${path.module}/charts/queue-operator"
  set           = [{ name = "image", value = var.operator_image }]
  set_sensitive = [{ name = "brokerToken", value = var.broker_token }]

  # The chart has no value for this.
  patches = [{
    target = { kind = "Deployment", name = "queue-operator" }
    patch  = yamlencode({ spec = { revisionHistoryLimit = 3 } })
  }]
}

# A CRD and its objects, from plain YAML. In a destroy they go while their operator still runs.
resource "kubernetes_bundle" "queues" {
  for_each = var.clusters
  cluster  = each.key

  name      = "queues"
  namespace = local.namespaces[each.key]
  files     = ["${path.module}/queues"]

  depends_on = [kubernetes_helm_release.queue_operator]
}

# An overlay for each cluster.
resource "kubernetes_bundle" "mailer" {
  for_each = var.clusters
  cluster  = each.key

  name      = "mailer"
  namespace = local.namespaces[each.key]
  kustomize = "${path.module}/mailer/${each.key}"

  depends_on = [kubernetes_bundle.queues]
}

# The application, as typed resources.
resource "kubernetes_deployment_v1" "shop" {
  for_each = var.clusters
  cluster  = each.key

  metadata {
    name      = "shop"
    namespace = local.namespaces[each.key]
  }
  spec {
    replicas = each.key == "production" ? 2 : 1
    selector {
      match_labels = { app = "shop" }
    }
    template {
      metadata {
        labels = { app = "shop" }
      }
      spec {
        container {
          name  = "shop"
          image = var.shop_image
        }
      }
    }
  }

  depends_on = [kubernetes_bundle.queues]
}

resource "kubernetes_service_v1" "shop" {
  for_each = kubernetes_deployment_v1.shop
  cluster  = each.key

  metadata {
    name      = "shop"
    namespace = local.namespaces[each.key]
  }
  spec {
    selector = each.value.spec[0].selector[0].match_labels
    port {
      port = 80
    }
  }
}
