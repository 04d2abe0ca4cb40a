# A real GKE cluster for the acceptance tests. NEVER APPLIED: it has only been validated against the google provider.
# See BOWLINE_ACC_KUBECONFIG in CONTRIBUTING.md.

terraform {
  required_providers {
    google     = { source = "hashicorp/google", version = "~> 7.33" }
    kubernetes = { source = "terraform.local/bowline/kubernetes" }
  }
}

variable "project" {
  description = "The Google Cloud project that pays for the cluster."
  type        = string
}

variable "tester" {
  description = "The e-mail address of the account that runs the tests."
  type        = string
}

variable "zone" {
  type    = string
  default = "us-central1-a"
}

provider "google" {
  project = var.project
}

resource "google_container_cluster" "test" {
  name                = "bowline-acceptance"
  location            = var.zone
  initial_node_count  = 3
  deletion_protection = false

  node_config {
    machine_type = "e2-standard-4"
  }

  # Enforcement takes both the add-on and the setting for the nodes.
  addons_config {
    network_policy_config {
      disabled = false
    }
  }
  network_policy {
    enabled  = true
    provider = "CALICO"
  }
}

data "google_client_config" "current" {}

provider "kubernetes" {
  host                   = "https://${google_container_cluster.test.endpoint}"
  cluster_ca_certificate = base64decode(google_container_cluster.test.master_auth[0].cluster_ca_certificate)
  token                  = data.google_client_config.current.access_token
}

# The tests create roles, and RBAC lets an account grant only what it holds itself.
resource "kubernetes_cluster_role_binding_v1" "tester" {
  metadata {
    name = "bowline-acceptance-admin"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "cluster-admin"
  }
  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "User"
    name      = var.tester
  }
}

output "get_credentials" {
  description = "Writes the cluster into the kubeconfig that KUBECONFIG names."
  value       = "gcloud container clusters get-credentials ${google_container_cluster.test.name} --location ${var.zone} --project ${var.project}"
}
