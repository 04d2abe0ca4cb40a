resource "kubernetes_mutating_admission_policy_binding_v1" "team_label" {
  metadata {
    name = "shop-team-label"
  }
  spec {
    policy_name = "shop-team-label"
    match_resources {
      namespace_selector {
        match_labels = { tier = "front" }
      }
    }
  }
}
