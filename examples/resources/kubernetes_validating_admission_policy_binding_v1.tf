resource "kubernetes_validating_admission_policy_binding_v1" "replica_limit" {
  metadata {
    name = "shop-replica-limit"
  }
  spec {
    policy_name        = "shop-replica-limit"
    validation_actions = ["Deny"]
    match_resources {
      namespace_selector {
        match_labels = { team = "shop" }
      }
    }
  }
}
