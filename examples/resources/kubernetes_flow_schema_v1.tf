resource "kubernetes_flow_schema_v1" "batch" {
  metadata {
    name = "shop-batch"
  }
  spec {
    matching_precedence = 900
    priority_level_configuration {
      name = "workload-low"
    }
    rule {
      subject {
        kind = "ServiceAccount"
        service_account {
          name      = "batch"
          namespace = "shop"
        }
      }
      resource_rule {
        verbs      = ["list"]
        api_groups = ["*"]
        resources  = ["*"]
        namespaces = ["*"]
      }
    }
  }
}
