resource "kubernetes_validating_admission_policy_v1" "replica_limit" {
  metadata = { name = "shop-replica-limit" }
  spec = {
    failure_policy = "Fail"
    match_constraints = {
      resource_rules = [{
        operations   = ["CREATE", "UPDATE"]
        api_groups   = ["apps"]
        api_versions = ["v1"]
        resources    = ["deployments"]
      }]
    }
    match_conditions  = [{ name = "not-exempt", expression = "object.metadata.name != 'exempt'" }]
    validations       = [{ expression = "object.spec.replicas <= 50", message = "At most 50 replicas." }]
    audit_annotations = [{ key = "replicas", value_expression = "string(object.spec.replicas)" }]
  }
}
