resource "kubernetes_mutating_admission_policy_v1" "team_label" {
  metadata {
    name = "shop-team-label"
  }
  spec {
    match_constraints {
      resource_rules {
        operations   = ["CREATE"]
        api_groups   = [""]
        api_versions = ["v1"]
        resources    = ["configmaps"]
      }
    }
    mutations {
      patch_type = "ApplyConfiguration"
      apply_configuration {
        expression = "Object{metadata: Object.metadata{labels: {'team': 'sales'}}}"
      }
    }
  }
}
