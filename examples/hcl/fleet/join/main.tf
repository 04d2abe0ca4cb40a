provider "kubernetes" {
  config_path = var.kubeconfig
}

resource "kubernetes_namespace_v1" "application" {
  metadata {
    name = var.namespace
  }
}

# Apart from the application, whose pods could otherwise mount the token.
resource "kubernetes_namespace_v1" "access" {
  metadata {
    name = "${var.namespace}-access"
  }
}

resource "kubernetes_service_account_v1" "fleet" {
  metadata {
    name      = "fleet"
    namespace = kubernetes_namespace_v1.access.metadata[0].name
  }
}

resource "kubernetes_secret_v1" "token" {
  type = "kubernetes.io/service-account-token"

  metadata {
    name        = "fleet"
    namespace   = kubernetes_namespace_v1.access.metadata[0].name
    annotations = { "kubernetes.io/service-account.name" = kubernetes_service_account_v1.fleet.metadata[0].name }
  }
}

locals {
  manage = ["get", "list", "watch", "create", "patch", "delete"]
  rules = [
    { group = "", resources = ["configmaps", "services"], verbs = local.manage },
    { group = "apps", resources = ["deployments"], verbs = local.manage },
    { group = "networking.k8s.io", resources = ["ingresses"], verbs = local.manage },
    # For only_ready.
    { group = "discovery.k8s.io", resources = ["endpointslices"], verbs = ["list"] },
    # For the causes of a failed rollout.
    { group = "", resources = ["pods", "events"], verbs = ["list"] },
    { group = "apps", resources = ["replicasets"], verbs = ["list"] },
  ]
}

resource "kubernetes_role_v1" "fleet" {
  metadata {
    name      = "fleet"
    namespace = kubernetes_namespace_v1.application.metadata[0].name
  }

  dynamic "rule" {
    for_each = local.rules
    content {
      api_groups = [rule.value.group]
      resources  = rule.value.resources
      verbs      = rule.value.verbs
    }
  }
}

resource "kubernetes_role_binding_v1" "fleet" {
  metadata {
    name      = "fleet"
    namespace = kubernetes_namespace_v1.application.metadata[0].name
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.fleet.metadata[0].name
  }
  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.fleet.metadata[0].name
    namespace = kubernetes_namespace_v1.access.metadata[0].name
  }
}
