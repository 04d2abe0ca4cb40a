resource "kubernetes_validating_webhook_configuration_v1" "checks" {
  metadata {
    name = "shop-checks"
  }
  webhook {
    name                      = "check.shop.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    timeout_seconds           = 5
    client_config {
      service {
        name      = "policy"
        namespace = "shop"
        path      = "/review"
      }
    }
    rule {
      operations   = ["CREATE"]
      api_groups   = ["shop.example.com"]
      api_versions = ["v1"]
      resources    = ["orders"]
    }
    match_conditions {
      name       = "not-a-dry-run"
      expression = "!request.dryRun"
    }
  }
}
