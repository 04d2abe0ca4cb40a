data "kubernetes_placement" "web" {
  replicas = var.replicas

  cluster_selector {
    match_labels = var.selector
  }

  dynamic "preference" {
    for_each = var.clusters
    content {
      cluster      = preference.key
      weight       = preference.value.weight
      min_replicas = preference.value.min_replicas
      max_replicas = preference.value.max_replicas
    }
  }
}

locals {
  shares = data.kubernetes_placement.web.replicas_by_cluster
  labels = { app = "web" }
}

resource "kubernetes_config_map_v1" "web" {
  for_each = local.shares
  cluster  = each.key

  metadata {
    name      = "web"
    namespace = var.namespace
  }
  data = merge(var.settings, var.clusters[each.key].settings)
}

resource "kubernetes_deployment_v1" "web" {
  for_each = local.shares
  cluster  = each.key

  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    replicas = each.value
    selector {
      match_labels = local.labels
    }
    template {
      metadata {
        labels = local.labels
        # Rolls the pods of a cluster when its settings change.
        annotations = { "example.com/settings" = sha256(jsonencode(kubernetes_config_map_v1.web[each.key].data)) }
      }
      spec {
        container {
          name  = "web"
          image = coalesce(var.clusters[each.key].image, var.image)
          port {
            container_port = 80
          }
          env_from {
            config_map_ref {
              name = kubernetes_config_map_v1.web[each.key].metadata[0].name
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  for_each = local.shares
  cluster  = each.key

  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    type     = "NodePort"
    selector = local.labels
    port {
      port = 80
    }
  }
}

resource "kubernetes_ingress_v1" "web" {
  for_each = local.shares
  cluster  = each.key

  wait_for_load_balancer = true

  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    rule {
      host = var.host
      http {
        path {
          path      = "/"
          path_type = "Prefix"
          backend {
            service {
              name = kubernetes_service_v1.web[each.key].metadata[0].name
              port {
                number = 80
              }
            }
          }
        }
      }
    }
  }
}

data "kubernetes_fleet_endpoints" "web" {
  kind       = "Ingress"
  only_ready = true
  # A cluster that is down loses its addresses, and does not hold up changes to the others.
  skip_unreachable = true

  metadata {
    name      = "web"
    namespace = var.namespace
  }
  cluster_selector {
    match_labels = var.selector
  }

  depends_on = [kubernetes_deployment_v1.web, kubernetes_ingress_v1.web]
}
