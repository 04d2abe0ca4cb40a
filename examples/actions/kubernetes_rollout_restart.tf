action "kubernetes_rollout_restart" "web" {
  config {
    kind = "Deployment"
    metadata {
      name      = "web"
      namespace = "shop"
    }
  }
}

resource "kubernetes_config_map_v1" "prices" {
  metadata {
    name      = "prices"
    namespace = "shop"
  }
  data = { currency = "EUR" }

  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.kubernetes_rollout_restart.web]
    }
  }
}
